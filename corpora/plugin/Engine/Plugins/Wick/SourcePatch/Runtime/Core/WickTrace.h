void TraceIgnition();

void Ignite();

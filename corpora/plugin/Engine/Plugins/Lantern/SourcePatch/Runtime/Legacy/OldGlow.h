void DrawGlowSlowly();

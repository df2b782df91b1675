void ShowGlowPanel();

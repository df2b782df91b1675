void Scene::Render()
{
    // Studio: Lantern soft shadows: Begin
    DrawGlow();
    // Studio: Lantern: End
    Present(); // Studio: Lantern moved down
}

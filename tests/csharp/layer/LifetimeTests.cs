// The run has glibc overwrite what is freed, so a use after free would not go unseen.
using System;
using System.Reflection;
using LibCas;
using static Checks;
using static Scenes;

static class LifetimeTests
{
    static bool IsFreed(CasObject item) =>
        typeof(CasObject).GetProperty("Pointer", BindingFlags.Instance | BindingFlags.NonPublic)!.GetValue(item)!
            .Equals(IntPtr.Zero);

    public static void ADisposedObjectIsRefused()
    {
        var world = new CasWorld();
        CasMesh wall = Wall();
        wall.Dispose();
        Throws<ObjectDisposedException>(() => world.AddColliderMesh(wall, CasTransform.At(default)));
        world.Dispose();
        world.Dispose();
        Throws<ObjectDisposedException>(() => world.Shift(default));
        Throws<ObjectDisposedException>(() => _ = new CasCrowd(world));
        Expect(IsFreed(world) && IsFreed(wall));
    }

    public static void WhatACrowdNeedsLastsAsLongAsIt()
    {
        var world = new CasWorld();
        var crowd = new CasCrowd(world);
        CasMesh wall = Wall();
        CasBrain brain = CasBrain.LoadBuiltin("default");
        world.AddColliderMesh(wall, CasTransform.At(At(0, 0, 5)));
        CasAgentId id = crowd.AddAgent(Facing(0, 0), brain: brain);
        crowd.SetAgentGoal(id, CasGoal.Arrive(At(0, 0, 10)));
        CasObject[] needed = { wall, brain, world };
        Array.ForEach(needed, item => item.Dispose());
        Run(crowd, 20);
        Expect(crowd.GetAgentState(id).Activity == CasActivity.Arrived && !Array.Exists(needed, IsFreed));
        crowd.Dispose();
        Expect(Array.TrueForAll(needed, IsFreed));
    }

    public static void AMeshOrBrainThatIsNoLongerUsedIsFreedAtOnce()
    {
        using var world = new CasWorld();
        using var crowd = new CasCrowd(world);
        CasMesh wall = Wall();
        CasBrain brain = CasBrain.LoadBuiltin("tank");
        world.RemoveCollider(world.AddColliderMesh(wall, CasTransform.At(default)));
        CasAgentId id = crowd.AddAgent(Facing(0, 0), brain: brain);
        CasAgentDef kept = crowd.GetAgentDef(id);
        crowd.SetAgentBrain(id, null);
        wall.Dispose();
        brain.Dispose();
        Expect(IsFreed(wall) && IsFreed(brain));

        crowd.SetAgentDef(id, kept);
        crowd.SetAgentGoal(id, CasGoal.Arrive(At(0, 0, 3)));
        world.Restore(world.Save());
        crowd.Restore(crowd.Save());
        Run(crowd, 5);
        Expect(crowd.GetAgentState(id).Activity == CasActivity.Arrived);
    }
}

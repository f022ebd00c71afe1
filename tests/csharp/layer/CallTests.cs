using System;
using System.Linq;
using System.Numerics;
using System.Reflection;
using System.Runtime.InteropServices;
using LibCas;
using static Checks;
using static Scenes;

static class CallTests
{
    // tests/consumers compares the raw structs with C's.
    public static void StructsAreLaidOutAsTheRawOnes()
    {
        static string Key(string name) => name.Replace("_", "").ToLowerInvariant();
        var raw = typeof(Cas).GetNestedTypes().ToDictionary(type => Key(type.Name));
        Type[] structs = typeof(CasWorld).Assembly.GetTypes()
            .Where(type => type.IsValueType && !type.IsEnum && !type.IsNested && raw.ContainsKey(Key(type.Name)))
            .ToArray();
        Expect(structs.Length > 40);
        foreach (Type type in structs)
        {
            Type twin = raw[Key(type.Name)];
            Expect(Marshal.SizeOf(type) == Marshal.SizeOf(twin));
            foreach (FieldInfo field in type.GetRuntimeFields().Where(field => !field.IsStatic))
            {
                string name = twin.GetFields().Single(other => Key(other.Name) == Key(field.Name)).Name;
                Expect(Marshal.OffsetOf(type, field.Name) == Marshal.OffsetOf(twin, name));
            }
        }
    }

    public static void AFailureNamesItsFieldAndCause()
    {
        using var world = new CasWorld();
        using var crowd = new CasCrowd(world);
        CasAgentDef def = CasAgentDef.Default;
        def.MaxSpeed = -1;
        CasException failure = Throws<CasException>(() => crowd.AddAgent(Facing(0, 0), def));
        Expect(failure is { Status: CasStatus.ErrorRange, Field: "max_speed" } &&
            failure.Message.Contains("max_speed"));
        Expect(Throws<CasException>(() => crowd.AddAgent(Facing(0, 0), new CasAgentDef())).Message.Contains("Default"));
        Expect(Throws<CasException>(() => crowd.RemoveAgent(default)).Status == CasStatus.ErrorId);
        Expect(crowd.ListAgents(default) == 0);
        failure = Throws<CasException>(() => CasMesh.FromTriangles(new CasVec3[3], new[] { 0, 1, 2, 0, 1, 7 }));
        Expect(failure.Index == 1);
    }

    public static void ASpanThatIsTooShortIsRefused()
    {
        using var world = new CasWorld();
        using var crowd = new CasCrowd(world);
        CasAgentId[] ids = March(crowd, 3);
        Expect(Throws<ArgumentException>(() => crowd.GetStates(ids, new CasAgentState[2])).ParamName == "states");
        Throws<ArgumentException>(() => crowd.SetGoals(ids, new CasGoal[2]));
        Throws<ArgumentException>(() => world.AddColliders(new CasShape[2], ids: new CasColliderId[1]));
        Throws<ArgumentException>(() => world.CastFan(default, new CasVec3[2], 1, new CasWorldHit[1]));
        Throws<ArgumentException>(() => CasMesh.FromHeights(new float[7], 2, 1, 1));
        Expect(Throws<CasException>(() => crowd.Save(default)).Status == CasStatus.ErrorBuffer);
        var some = new CasAgentId[2];
        Expect(crowd.ListAgents(some) == 3 && some[1] == ids[1]);
    }

    public static void QueriesMeetShapesAndMeshesWhereTheyStand()
    {
        using var world = new CasWorld();
        using CasMesh wall = Wall();
        using CasMesh hill = CasMesh.FromHeights(new float[] { 0, 2, 0, 2, 0, 2 }, 2, 4, 1);
        using CasMesh hut = CasMesh.FromPolygon(new Vector2[] { new(-9, -1), new(-7, -1), new(-7, 1) }, 0, 3);
        CasColliderId ball = world.AddCollider(CasShape.Sphere(At(0, 1, 5), 1));
        CasColliderId placed = world.AddColliderMesh(wall, CasTransform.At(At(0, 0, 9)));
        world.AddColliderMesh(hill, CasTransform.At(At(20, 0, 0)));
        world.AddColliderMesh(hut, CasTransform.At(default));

        var ray = new CasRay(At(0, 1, 0), Vector3.UnitZ);
        Expect(world.Cast(ray) is { Hit.Distance: 4 } hit && hit.Collider == ball);
        Expect(world.Cast(ray, CasFilter.Default with { Ignore = ball }).Collider == placed);
        Expect(Near(world.GetColliderTriangle(placed, 1).Item3, At(-2, 4, 9)));
        Expect(Near(world.Cast(new CasRay(At(21, 9, 1.5f), -Vector3.UnitY)).Hit.Point, At(21, 0.5f, 1.5f)));
        var hits = new CasWorldHit[2];
        world.CastFan(At(0, 1, 0), CasVec3.AsSpan(new[] { -Vector3.UnitX, -Vector3.UnitZ }), 50, hits);
        Expect(Near(hits[0].Hit.Point, At(-7, 1, 0)) && hits[1].Collider.IsNull);
    }

    public static void APathGoesRoundAWall()
    {
        using var world = new CasWorld();
        using var nav = new CasNav(world);
        world.AddCollider(CasShape.Aabb(At(-3, 0, 4), At(3, 2, 6)));
        var corners = new CasVec3[16];
        CasPath path = nav.FindPath(default, At(0, 0, 10), corners: corners);
        Expect(path.Status == CasPathStatus.Complete && path.Length is > 12 and < 14 && Math.Abs(corners[1].X) > 3);
        Expect(nav.FindNearest(At(0, 0, 4.2f), 5, out CasVec3 nearest) && nearest.Z < 3.7f);
        Expect(!nav.FindNearest(At(0, 0, 5), 0.5f, out _));
    }

    public static void AGroupComesToRestOnTheGamesOwnSlots()
    {
        using var world = new CasWorld();
        using var crowd = new CasCrowd(world);
        CasAgentId[] ids = March(crowd, 2);
        CasGroupDef custom = CasGroupDef.Default with { Formation = CasFormation.Custom };
        CasVec3[] offsets = { At(3, 0, 0), At(-3, 0, 0) }, slots = new CasVec3[2];
        Expect(Throws<CasException>(() => crowd.SendGroup(ids, At(0, 0, 9), custom)).Field == "slots");
        Throws<ArgumentException>(() => crowd.SendGroup(ids, At(0, 0, 9), custom, offsets[..1]));
        crowd.SendGroup(ids, At(0, 0, 9), custom, offsets, slots);
        Run(crowd, 12);
        Expect(Near(slots[0], At(-3, 0, 9)) && Near(crowd.GetAgentState(ids[1]).Position, At(3, 0, 9), 0.5f));
    }

    public static void AgentsAreFoundShotPushedAndSlid()
    {
        using var world = new CasWorld();
        using var crowd = new CasCrowd(world);
        CasAgentId near = crowd.AddAgent(Facing(0, 5)), far = crowd.AddAgent(Facing(0, 9));
        var ray = new CasRay(At(0, 1, 0), Vector3.UnitZ);
        Expect(crowd.Cast(ray).Agent == near &&
            crowd.Cast(ray, CasAgentFilter.Default with { Ignore = near }).Agent == far);
        var found = new CasAgentId[2];
        Expect(crowd.FindOverlaps(CasShape.Sphere(At(0, 1, 10), 1), found) == 1 && found[0] == far);
        Expect(crowd.SlideAgent(near, At(0, 0, 20)).Z is > 7.5f and <= 8.2f);
        crowd.PushAgent(far, At(2, 0, 0), 0.5f);
        Run(crowd, 0.5f);
        Expect(Near(crowd.GetAgentState(far).Position, At(2, 0, 9), 0.1f));
    }

    public static void ARunnerTakesOrdersAndFinishesABentTrack()
    {
        using var world = new CasWorld();
        using var track = new CasTrack(world, CasTrackDef.Default with { Finish = 70 },
                                       new[] { At(0, 0, 0), At(0, 0, 30), At(30, 0, 70) });
        Expect(Math.Abs(track.GetLength() - 80) < 1e-3);
        CasRunnerId id = track.AddRunner(0, 0);
        Expect(track.OrderRunner(id, CasOrder.Left) == CasRefusal.NoLane);
        byte[] start = track.Save();
        int finishes = 0;
        for (int i = 0; i < 500; i++)
        {
            track.Step(Step);
            finishes += track.GetEvents().ToArray().Count(happened => happened.Kind == CasRunnerEventKind.Finish);
        }
        Expect(finishes == 1);
        track.Restore(start);
        Expect(track.GetRunnerState(id).Distance == 0);
    }

    public static void ASavedGameOpensInNewObjects()
    {
        using CasWorld world = new(), later = new();
        using CasCrowd crowd = new(world), loaded = new(later);
        using CasMesh wall = Wall();
        using CasBrain scout = CasBrain.LoadBuiltin("scout"), copy = CasBrain.Load(scout.Save());
        world.AddColliderMesh(wall, CasTransform.At(At(0, 0, 5)));
        CasAgentId id = March(crowd, 1)[0];
        crowd.SetAgentBrain(id, scout);
        crowd.SetAgentDef(id, CasAgentDef.Default with { MaxSpeed = 2 });
        Run(crowd, 1);

        Expect(Throws<CasException>(() => later.Restore(world.Save())).Status == CasStatus.ErrorMismatch);
        later.Restore(world.Save(), wall);
        Expect(Throws<CasException>(() => loaded.Restore(crowd.Save())).Status == CasStatus.ErrorUnknownBrain);
        loaded.Restore(crowd.Save(), copy);
        Run(crowd, 5);
        Run(loaded, 5);
        Expect(Near(crowd.GetAgentState(id).Position, loaded.GetAgentState(id).Position, 0));
        Expect(loaded.GetAgentState(id).Position.Z > 6);
    }

    public static void ABrainRunsRowsAsItRunsEachAlone()
    {
        using CasBrain brain = CasBrain.LoadBuiltin("classic");
        Cas.Check(Cas.cas_brain_get_def(brain.Handle, out Cas.cas_brain_def def, Cas.SizeOf<Cas.cas_brain_def>()));
        float[] inputs = Enumerable.Range(0, 2 * def.sensor_count).Select(i => i % 3 / 2f).ToArray();
        float[] both = new float[6], second = new float[3];
        brain.Run(inputs, both, 2);
        brain.Run(inputs.AsSpan(def.sensor_count), second);
        Expect(both[3..].SequenceEqual(second) && second.Any(output => output != 0));
        Expect(Throws<CasException>(() => brain.Run(inputs, second)).Status == CasStatus.ErrorMismatch);
    }

    public static void EveryEventOfALargeCrowdIsListed()
    {
        using var world = new CasWorld();
        using var crowd = new CasCrowd(world);
        CasAgentId[] ids = March(crowd, 200);
        crowd.SetGoals(ids, Array.ConvertAll(ids, _ => CasGoal.FromVelocity(At(0, 0, 1))));
        crowd.Step(0.5f);
        Expect(crowd.GetEvents().ToArray().Select(happened => happened.Agent).ToHashSet().SetEquals(ids));
    }

    public static void AFrameMakesNoGarbage()
    {
        using var world = new CasWorld(cast: CastAtWall, parallel: static tasks => tasks.Run(0));
        using var crowd = new CasCrowd(world);
        using var track = new CasTrack(world);
        using CasMesh wall = Wall();
        CasColliderId door = world.AddColliderMesh(wall, CasTransform.At(At(-50, 0, 0)));
        CasAgentId[] ids = March(crowd, 300);
        CasRunnerId runner = track.AddRunner(1, -100);
        var states = new CasAgentState[ids.Length];
        var saved = new byte[1 << 22];
        Expect(Garbage(() =>
        {
            world.MoveColliderMesh(door, CasTransform.At(At(-50, 0, 0)), default);
            crowd.SetAgentGoal(ids[0], CasGoal.Pursue(track.GetRunnerState(runner).Position, default));
            crowd.Step(Step);
            track.Step(Step);
            crowd.GetStates(ids, states);
            _ = crowd.GetEvents().Length + track.GetEvents().Length;
            world.Cast(new CasRay(states[0].Position, states[0].Forward), CasFilter.Default);
            world.Restore(saved.AsSpan(0, world.Save(saved)));
            crowd.Restore(saved.AsSpan(0, crowd.Save(saved)));
        }) == 0);
        Expect(Garbage(() => world.Save()) > 0);
    }

    public static void TheManualsGodotNodeWalksToItsGoal()
    {
        var node = new Walker();
        node._Ready();
        for (int i = 0; i < 1000; i++)
        {
            node._PhysicsProcess(Step);
        }
        node._ExitTree();
        Expect(Near(node.GlobalPosition.ToCas(), At(0, 0, -10), 0.5f) && node.LookedAt.Z < node.GlobalPosition.Z);
        Expect(Near(new[] { default, new Godot.Vector3(1, 2, 3) }.AsCas()[1], At(1, 2, 3)));
        Expect(new Godot.Quaternion(1, 2, 3, 4).ToCas() is { X: 1, W: 4 } turn &&
            turn.ToGodot() == new Godot.Quaternion(1, 2, 3, 4));
    }
}

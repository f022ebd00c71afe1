using System;
using System.Linq;
using System.Reflection;
using System.Threading.Tasks;
using LibCas;
using static Checks;
using static Scenes;

static class CallbackTests
{
    static byte[] MarchWith(CasParallelCallback? parallel)
    {
        using var world = new CasWorld(parallel: parallel);
        using var crowd = new CasCrowd(world);
        March(crowd, 600);
        Run(crowd, 1);
        return crowd.Save();
    }

    public static void AnAgentStopsAtAWallThatOnlyTheGameKnows()
    {
        using var world = new CasWorld(cast: CastAtWall);
        using var crowd = new CasCrowd(world);
        CasAgentId id = crowd.AddAgent(Facing(0, 0));
        crowd.SetAgentGoal(id, CasGoal.FromVelocity(At(0, 0, 1.5f)));
        GC.Collect();
        Run(crowd, 8);
        Expect(crowd.GetAgentState(id).Position.Z is > 2 and < 4.61f);
    }

    public static void AnExceptionInACastComesOutOfTheStep()
    {
        bool broken = true;
        using var world = new CasWorld(cast: (_, _) => _ = broken ? throw new FormatException("mine") : 0);
        using var crowd = new CasCrowd(world);
        CasAgentId id = March(crowd, 1)[0];
        Expect(Throws<FormatException>(() => Run(crowd, 1)).Message == "mine");
        broken = false;
        world.MarkChanged(At(-99, -99, -99), At(99, 99, 99));
        Run(crowd, 20);
        Expect(crowd.GetAgentState(id).Position.Z > 19);
    }

    public static void ThreadsAndTasksLeftOutChangeNoResult()
    {
        int most = 0;
        byte[] alone = MarchWith(null);
        Expect(alone.SequenceEqual(MarchWith(tasks => Parallel.For(0, tasks.Count, tasks.Run))));
        Expect(alone.SequenceEqual(MarchWith(tasks => most = Math.Max(most, tasks.Count))) && most > 1);
        Throws<IndexOutOfRangeException>(() => MarchWith(tasks => tasks.Run(tasks.Count)));
    }

    // IL2CPP refuses any other.
    public static void WhatCCallsIsStaticAndMarked()
    {
        Delegate[] entries = typeof(CasWorld).Assembly.GetTypes().Where(type => !type.ContainsGenericParameters)
            .SelectMany(type => type.GetFields(BindingFlags.Static | BindingFlags.NonPublic))
            .Where(field => field.FieldType.DeclaringType == typeof(Cas))
            .Select(field => (Delegate)field.GetValue(null)!).ToArray();
        Expect(entries.Length == 2);
        Expect(entries.All(entry => entry.Method.IsStatic && entry.Method.CustomAttributes.Any(
            mark => mark.AttributeType.Name == "MonoPInvokeCallbackAttribute")));
    }
}

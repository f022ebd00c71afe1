using System;
using LibCas;
using UnityEngine;
using static Checks;

static class ComponentTests
{
    static GameObject At(float x, float y, float z)
    {
        var made = new GameObject();
        made.transform.position = new Vector3(x, y, z);
        return made;
    }

    static CasObstacle Obstacle(GameObject owner, Collider collider)
    {
        Player.Load(owner, collider);
        return owner.AddComponent<CasObstacle>();
    }

    static void Play(float seconds, Action afterFrame = null)
    {
        for (int i = 0; i < seconds / Time.deltaTime; i++)
        {
            Player.Frame();
            afterFrame?.Invoke();
        }
    }

    static bool Meets(Vector3 from, Vector3 direction, float distance) =>
        Math.Abs(CasScene.Instance.World.Cast(new CasRay(from, direction)).Hit.Distance - distance) < 1e-3f;

    public static void AnAgentWalksRoundABoxAndSaysThatItHasArrived()
    {
        Obstacle(At(0, 1, 5), new BoxCollider { size = new Vector3(6, 2, 2) });
        CasAgent agent = At(0, 0, 0).AddComponent<CasAgent>();
        int arrivals = 0;
        agent.arrived.AddListener(() => arrivals++);
        agent.SetDestination(new Vector3(0, 0, 10));
        Play(15, () =>
            Expect(Math.Abs(agent.transform.position.x) > 3 || Math.Abs(agent.transform.position.z - 5) > 1.39f));
        Expect(arrivals == 1 && Vector3.Distance(agent.transform.position, new Vector3(0, 0, 10)) < 0.5f);
        Expect(Vector3.Distance(agent.transform.forward, agent.State.Forward) < 1e-3f);
        agent.Warp(new Vector3(9, 0, 9));
        Expect(agent.transform.position.x == 9);
        Player.Quit();
    }

    public static void CollidersAreTurnedAndScaledAsInUnity()
    {
        Vector3 x = new(1, 0, 0), z = new(0, 0, 1), down = new(0, -1, 0);
        GameObject Turned(float height)
        {
            GameObject made = At(0, height, 0);
            (made.transform.localScale, made.transform.rotation) = (new Vector3(1, 2, -3), Quaternion.LookRotation(x));
            return made;
        }
        Obstacle(Turned(0), new BoxCollider { size = new Vector3(2, 2, 2), center = z });
        Expect(Meets(new Vector3(-10, 0, 0), x, 4) && Meets(new Vector3(-3, 0, -10), z, 9));
        Obstacle(Turned(20), new SphereCollider { radius = 1 });
        Expect(Meets(new Vector3(0, 20, -10), z, 7));
        Obstacle(Turned(40), new CapsuleCollider { radius = 1, height = 4, direction = 2 });
        Expect(Meets(new Vector3(-10, 40, 0), x, 4) && Meets(new Vector3(0, 40, -10), z, 8));
        Vector3[] corners = { new(-1, -1, 1), new(1, -1, 1), new(0, 1, 1) };
        var mesh = new Mesh { vertices = corners, triangles = new[] { 0, 1, 2 } };
        Obstacle(Turned(60), new MeshCollider { sharedMesh = mesh });
        Expect(Meets(new Vector3(-10, 60, 0), x, 7));
        var slope =
            new TerrainData { heights = new float[,] { { 0, 0 }, { 1, 1 } }, heightmapScale = new Vector3(4, 2, 8) };
        Obstacle(At(100, 0, 0), new TerrainCollider { terrainData = slope });
        Expect(Meets(new Vector3(101, 10, 6), down, 8.5f));

        mesh.isReadable = false;
        Expect(Throws<InvalidOperationException>(() => Obstacle(At(0, 0, 0), new MeshCollider { sharedMesh = mesh }))
            .Message.Contains("Read/Write"));
        Throws<InvalidOperationException>(() => At(0, 0, 0).AddComponent<CasObstacle>());
        Player.Quit(oldestFirst: false);
    }

    public static void AnObstacleThatMovesHasAVelocityUntilItStops()
    {
        CasObstacle cart = Obstacle(At(0, 0, 0), new SphereCollider { radius = 1 });
        CasWorld world = CasScene.Instance.World;
        cart.transform.position = new Vector3(0, 0, 0.1f);
        Player.Frame();
        Expect(Math.Abs(world.GetColliderDef(cart.Id).Velocity.Z - 5) < 1e-3f &&
            world.GetColliderShape(cart.Id).A.Z == 0.1f);
        Player.Frame();
        Expect(world.GetColliderDef(cart.Id).Velocity.Z == 0);
        Player.Send(cart, "OnDisable");
        Expect(world.ListColliders(default) == 0);
        Player.Quit();
    }

    public static void AnAgentChasesItsTargetUntilThatIsDestroyed()
    {
        Transform quarry = At(5, 0, 5).transform;
        CasAgent agent = Player.Load(At(0, 0, 0), new CasAgent { target = quarry, speed = 3 });
        Play(10, () => quarry.position += new Vector3(0.02f, 0, 0));
        Expect(Vector3.Distance(agent.transform.position, quarry.position) < 2);
        Player.Destroy(quarry);
        Play(3);
        Expect(Vector3.Distance(agent.State.Velocity, Vector3.zero) == 0);
        Player.Quit();
    }

    public static void AHandlerMayDestroyAgents()
    {
        CasAgent first = At(0, 0, 0).AddComponent<CasAgent>(), second = At(50, 0, 0).AddComponent<CasAgent>();
        first.arrived.AddListener(() => Array.ForEach(new[] { first, second }, Player.Destroy));
        first.SetDestination(new Vector3(0, 0, 3));
        second.SetDestination(new Vector3(50, 0, 3));
        Play(6);
        Expect(CasScene.Instance.Crowd.ListAgents(default) == 0);
        Throws<InvalidOperationException>(first.Stop);
        Player.Quit();
    }

    public static void ARivalGetsPastARockAndAPlayerWaitsForAnOrder()
    {
        CasLanes lanes = Player.Load(At(0, 0, 0), new CasLanes { finish = 60 });
        Obstacle(At(-3, 1, 30), new SphereCollider { radius = 1 });
        Obstacle(At(3, 1, 30), new SphereCollider { radius = 1 });
        CasRunner rival = Player.Load(At(-2.5f, 0, 0), new CasRunner { lanes = lanes });
        CasRunner player = Player.Load(At(3, 0, 2), new CasRunner { lanes = lanes, player = true });
        Expect(rival.State.Lane == 0 && player.State.Lane == 2 && player.State.Distance == 2);
        int finishes = 0;
        rival.finished.AddListener(() => finishes++);
        Play(10);
        Expect(finishes == 1 && rival.transform.position.z > 60 && player.transform.position.z < 29);
        Expect(player.Order(CasOrder.Left) == CasRefusal.None);
        Play(5);
        Expect(player.transform.position.z > 35);
        Player.Quit();
    }

    public static void TheManualsGuardPatrolsWithoutGarbage()
    {
        CasObstacle cart = Obstacle(At(20, 0, 0), new BoxCollider { size = new Vector3(1, 1, 1) });
        Player.Load(At(40, 0, 0), new CasRunner { lanes = At(40, 0, 0).AddComponent<CasLanes>() });
        CasAgent agent = At(0, 0, 0).AddComponent<CasAgent>();
        var guard = Player.Load(agent.gameObject, new Guard { posts = new Vector3[] { new(0, 0, 9), new(9, 0, 0) } });
        Expect(Garbage(() =>
        {
            cart.transform.position += new Vector3(0, 0, 0.1f);
            Player.Frame();
        }) == 0);
        Expect(Garbage(() => CasScene.Instance.World.Save()) > 0);
        Expect(agent.transform.position.z > 4);
        guard.Alert(At(-5, 0, 0).transform);
        Play(8);
        Expect(agent.transform.position.x < -4);
        Player.Quit(oldestFirst: false);
    }
}

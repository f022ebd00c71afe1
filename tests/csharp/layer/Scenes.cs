using System;
using System.Numerics;
using LibCas;

static class Scenes
{
    public const float Step = 0.02f;

    public static CasVec3 At(float x, float y, float z) => new(x, y, z);

    public static CasPose Facing(float x, float z) => new(At(x, 0, z), At(0, 0, 1));

    public static bool Near(Vector3 a, Vector3 b, float within = 1e-4f) => Vector3.Distance(a, b) <= within;

    // An upright square of 4 m across the z axis.
    public static CasMesh Wall() => CasMesh.FromTriangles(
        new[] { At(-2, 0, 0), At(2, 0, 0), At(2, 4, 0), At(-2, 4, 0) }, new[] { 0, 1, 2, 0, 2, 3 });

    // Agents in rows of ten, each bound for a place 20 m ahead.
    public static CasAgentId[] March(CasCrowd crowd, int count)
    {
        var ids = new CasAgentId[count];
        for (int i = 0; i < count; i++)
        {
            ids[i] = crowd.AddAgent(Facing(i % 10 * 2, i / 10 * -2));
            crowd.SetAgentGoal(ids[i], CasGoal.Arrive(At(i % 10 * 2, 0, 20 - i / 10 * 2)));
        }
        return ids;
    }

    public static void Run(CasCrowd crowd, float seconds)
    {
        for (int i = 0; i < seconds / Step; i++)
        {
            crowd.Step(Step);
        }
    }

    // An endless wall at z = 5.
    public static void CastAtWall(ReadOnlySpan<CasCastRequest> requests, Span<CasCastReply> replies)
    {
        for (int i = 0; i < requests.Length; i++)
        {
            float gap = 5 - requests[i].Origin.Z - requests[i].Radius, approach = requests[i].Direction.Z;
            if (gap < 0)
            {
                replies[i] = new CasCastReply { Kind = CasHitKind.Inside, Normal = At(0, 0, -1) };
            }
            else if (gap < approach * requests[i].MaxDistance)
            {
                replies[i] =
                    new CasCastReply { Kind = CasHitKind.Surface, Distance = gap / approach, Normal = At(0, 0, -1) };
            }
        }
    }
}

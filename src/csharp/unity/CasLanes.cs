#nullable enable
using System;
using System.Collections.Generic;
using UnityEngine;

namespace LibCas
{
    /// <summary>A track for CasRunners. Its fields are read once, when the first runner is enabled.</summary>
    [AddComponentMenu("libcas/Lanes"), DisallowMultipleComponent]
    public sealed class CasLanes : MonoBehaviour
    {
        [Range(1, Cas.CAS_MAX_LANES)] public int laneCount = 3;
        [Min(0.01f)] public float laneWidth = 3;
        [Tooltip("The centre line. Without one, the track runs straight ahead from this object.")]
        public Transform[] points = Array.Empty<Transform>();
        [Tooltip("The last point joins the first, and runners do laps.")] public bool closed;
        [Min(0), Tooltip("Corners are eased over this length each side.")] public float smoothing;
        [Min(0), Tooltip("The distance of the finish line, or 0 for an endless race.")] public float finish;

        internal readonly Dictionary<CasRunnerId, CasRunner> Runners = new Dictionary<CasRunnerId, CasRunner>();

        CasScene? scene;
        CasTrack? track;

        /// <summary>For zones, standings, and whatever CasRunner has no method for.</summary>
        public CasTrack Track => track ??= CreateTrack();

        internal void Step(float seconds)
        {
            Track.Step(seconds);
            foreach (CasRunner runner in Runners.Values)
            {
                runner.AfterStep();
            }
            foreach (CasRunnerEvent happened in Track.GetEvents())
            {
                if (Runners.TryGetValue(happened.Runner, out CasRunner? runner))
                {
                    runner.Raise(happened);
                }
            }
        }

        CasTrack CreateTrack()
        {
            CasTrackDef def = CasTrackDef.Default;
            (def.LaneCount, def.LaneWidth, def.Smoothing) = (laneCount, laneWidth, smoothing);
            (def.Origin, def.Direction) = (transform.position, transform.forward);
            def.Flags = closed ? CasTrackFlags.Closed : CasTrackFlags.None;
            def.Finish = finish > 0 ? finish : double.PositiveInfinity;
            scene = CasScene.Instance;
            var created = new CasTrack(scene.World, def, Array.ConvertAll(points, point => (CasVec3)point.position));
            scene.Lanes.Add(this);
            return created;
        }

        void OnDestroy()
        {
            scene?.Lanes.Remove(this);
            track?.Dispose();
        }
    }
}

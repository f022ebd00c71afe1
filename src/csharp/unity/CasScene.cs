#nullable enable
using System;
using System.Collections.Generic;
using UnityEngine;

namespace LibCas
{
    /// <summary>
    /// The world and the crowd that the components share. It makes itself when it is first needed, lasts from one scene
    /// to the next, and steps once a frame, after the game's own Update methods.
    /// </summary>
    [AddComponentMenu(""), DefaultExecutionOrder(1000)]
    public sealed class CasScene : MonoBehaviour
    {
        static CasScene? instance;

        internal readonly HashSet<CasObstacle> MovingObstacles = new HashSet<CasObstacle>();
        internal readonly Dictionary<CasAgentId, CasAgent> Agents = new Dictionary<CasAgentId, CasAgent>();
        internal readonly List<CasLanes> Lanes = new List<CasLanes>();

        public static CasScene Instance
        {
            get
            {
                if (instance == null)
                {
                    instance = new GameObject("libcas").AddComponent<CasScene>();
                    DontDestroyOnLoad(instance.gameObject);
                }
                return instance;
            }
        }

        /// <summary>For queries, links and areas.</summary>
        public CasWorld World { get; private set; } = null!;

        /// <summary>For whatever CasAgent has no method for.</summary>
        public CasCrowd Crowd { get; private set; } = null!;

        void Awake()
        {
            World = new CasWorld(CasAxes.YUpLeftHanded);
            Crowd = new CasCrowd(World);
        }

        void OnDestroy()
        {
            Crowd.Dispose();
            World.Dispose();
        }

        void Update()
        {
            float seconds = Time.deltaTime;
            if (seconds <= 0)
            {
                return;
            }
            foreach (CasObstacle obstacle in MovingObstacles)
            {
                obstacle.Follow(seconds);
            }
            StepAgents(seconds);
            // A handler of an event may remove tracks.
            for (int i = Lanes.Count - 1; i >= 0; i = Math.Min(i, Lanes.Count) - 1)
            {
                Lanes[i].Step(seconds);
            }
        }

        void StepAgents(float seconds)
        {
            foreach (CasAgent agent in Agents.Values)
            {
                agent.BeforeStep(seconds);
            }
            Crowd.Step(seconds);
            foreach (CasAgent agent in Agents.Values)
            {
                agent.AfterStep();
            }
            foreach (CasAgentEvent happened in Crowd.GetEvents())
            {
                if (Agents.TryGetValue(happened.Agent, out CasAgent? agent))
                {
                    agent.Raise(happened);
                }
            }
        }
    }
}

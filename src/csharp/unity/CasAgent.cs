#nullable enable
using System;
using UnityEngine;
using UnityEngine.Events;

namespace LibCas
{
    /// <summary>
    /// Moves its object past obstacles and other agents. The object's origin is the centre of its feet.
    /// </summary>
    [AddComponentMenu("libcas/Agent"), DisallowMultipleComponent]
    public sealed class CasAgent : MonoBehaviour
    {
        [Min(0.01f)] public float radius = 0.4f;
        [Min(0.01f)] public float height = 1.8f;
        [Min(0), Tooltip("It walks over anything lower.")] public float stepHeight = 0.3f;
        [Min(0)] public float speed = 1.5f;
        [Min(0.01f)] public float acceleration = 3;
        [Min(0.01f)] public float braking = 5;
        [Min(1), Tooltip("In degrees a second.")] public float angularSpeed = 270;
        [Min(0), Tooltip("0 if it turns on the spot.")] public float turningRadius;
        [Min(0.01f)] public float stoppingDistance = 0.4f;
        [Tooltip("It climbs ramps and stairs, and keeps off ledges. The ground then needs a CasObstacle too.")]
        public bool followGround;
        [Tooltip("The layers of the obstacles that it avoids.")] public LayerMask obstacleLayers = ~0;
        [Tooltip("Something to chase.")] public Transform? target;
        public UnityEvent arrived = new UnityEvent();

        CasCrowd? crowd;
        Transform? chased;
        Vector3 chasedPosition;

        /// <summary>Every event of this agent, such as being blocked or beginning a link.</summary>
        public event Action<CasAgentEvent>? Happened;

        /// <summary>Its id in CasScene.Instance.Crowd, while it is enabled.</summary>
        public CasAgentId Id { get; private set; }

        /// <summary>As of the last step. Velocity and TurnRate can drive an animation.</summary>
        public CasAgentState State { get; private set; }

        CasCrowd Crowd => crowd ?? throw new InvalidOperationException($"The CasAgent of {name} is not enabled.");

        public void SetDestination(Vector3 point) => SetGoal(CasGoal.Arrive(point));

        public void Stop() => SetGoal(CasGoal.Hold());

        /// <summary>Gives it any goal, in place of its target.</summary>
        public void SetGoal(CasGoal goal)
        {
            Crowd.SetAgentGoal(Id, goal);
            target = chased = null;
        }

        /// <summary>Gives it waypoints, in place of its target. CasRouteEnd.Loop makes a patrol.</summary>
        public void SetRoute(Span<Vector3> points, CasRouteEnd end = CasRouteEnd.Arrive)
        {
            Crowd.SetAgentRoute(Id, CasVec3.AsSpan(points), end);
            target = chased = null;
        }

        /// <summary>Puts it somewhere else at once. A position written to its transform would be overwritten.</summary>
        public void Warp(Vector3 position)
        {
            Crowd.TeleportAgent(Id, new CasPose(position, transform.forward));
            AfterStep();
        }

        /// <summary>Call this after a script has changed the fields, other than target.</summary>
        public void Apply() => Crowd.SetAgentDef(Id, WithFields(Crowd.GetAgentDef(Id)));

        internal void BeforeStep(float seconds)
        {
            if (target != null)
            {
                Vector3 position = target.position;
                Vector3 velocity = target == chased ? (position - chasedPosition) / seconds : Vector3.zero;
                Crowd.SetAgentGoal(Id, CasGoal.Pursue(position, velocity));
                (chased, chasedPosition) = (target, position);
            }
            else if (chased is not null) // Unity's == would take a target that was destroyed for none.
            {
                Stop();
            }
        }

        internal void AfterStep()
        {
            State = Crowd.GetAgentState(Id);
            transform.SetPositionAndRotation(State.Position, Quaternion.LookRotation(State.Forward));
        }

        internal void Raise(CasAgentEvent happened)
        {
            Happened?.Invoke(happened);
            if (happened.Kind == CasAgentEventKind.Arrived)
            {
                arrived.Invoke();
            }
        }

        void OnEnable()
        {
            CasScene scene = CasScene.Instance;
            var pose = new CasPose(transform.position, transform.forward);
            Id = scene.Crowd.AddAgent(pose, WithFields(CasAgentDef.Default));
            crowd = scene.Crowd;
            scene.Agents.Add(Id, this);
            State = crowd.GetAgentState(Id);
        }

        void OnDisable()
        {
            if (crowd != null && !crowd.IsDisposed)
            {
                crowd.RemoveAgent(Id);
                CasScene.Instance.Agents.Remove(Id);
            }
            (crowd, chased, Id) = (null, null, default);
        }

        void OnValidate()
        {
            if (crowd != null)
            {
                Apply();
            }
        }

        CasAgentDef WithFields(CasAgentDef def)
        {
            (def.Radius, def.Height, def.StepHeight) = (radius, height, stepHeight);
            (def.MaxSpeed, def.MaxAccel, def.MaxBrake) = (speed, acceleration, braking);
            (def.MaxTurnRate, def.MinTurnRadius) = (angularSpeed * Mathf.Deg2Rad, turningRadius);
            (def.ArriveRadius, def.ColliderMask) = (stoppingDistance, (uint)obstacleLayers.value);
            def.Flags = followGround ? def.Flags | CasAgentFlags.FollowGround : def.Flags & ~CasAgentFlags.FollowGround;
            return def;
        }
    }
}

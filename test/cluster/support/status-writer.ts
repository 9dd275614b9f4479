import { ControlPlane } from './control-plane';
import { sleep } from './tools';

function ready({ metadata, spec: { replicas }, status }: any, rest = {}) {
  const counts = { replicas, fullyLabeledReplicas: replicas, readyReplicas: replicas, availableReplicas: replicas };
  return status.observedGeneration !== metadata.generation && { observedGeneration: metadata.generation, ...counts, ...rest };
}

/** For each collection, the status that an object still lacks. */
const STATUS: Record<string, (object: any) => object | false> = {
  '/api/v1/pods': ({ status }) => status.phase !== 'Succeeded' && { phase: 'Succeeded' },
  '/api/v1/services': ({ spec, status }) => spec.type === 'LoadBalancer' && !status.loadBalancer.ingress && { loadBalancer: { ingress: [{ ip: '127.0.0.1' }] } },
  '/apis/apps/v1/replicasets': (set) => ready(set),
  '/apis/apps/v1/statefulsets': (set) => ready(set, { currentReplicas: set.spec.replicas, updatedReplicas: set.spec.replicas }),
  '/apis/batch/v1/jobs': ({ metadata: { creationTimestamp }, status }) => !status.completionTime && {
    startTime: creationTimestamp,
    completionTime: creationTimestamp,
    succeeded: 1,
    conditions: ['SuccessCriteriaMet', 'Complete'].map((type) => ({ type, status: 'True' })),
  },
};

/** Stands in for the nodes: completes Jobs and Pods and marks workloads ready, so that hooks and `--wait` end. Returns how to stop it. */
export function writeStatuses(cluster: ControlPlane): () => Promise<void> {
  let running = true;
  const loop = (async () => {
    for (; running; await sleep(200)) {
      for (const [collection, missingStatus] of Object.entries(STATUS)) {
        for (const object of (await cluster.request('GET', collection)).items) {
          const status = missingStatus(object);
          const { namespace, name } = object.metadata;
          if (status) {
            await cluster.request('PATCH', `${collection.replace(/\w+$/, `namespaces/${namespace}/$&`)}/${name}/status`, { status });
          }
        }
      }
    }
  })();
  return () => {
    running = false;
    return loop;
  };
}

import { Workload } from '../identity/component';

/** Where `clusterctl init` puts the controller. */
export const CONTROLLER_WORKLOAD: Workload = {
  namespace: 'capa-system',
  serviceAccountNames: ['capa-controller-manager'],
  managesOtherClusters: true,
};

import { twins } from './twins';
import { zone, zoneRole } from './world';
import {
  CloudNetworkConfigRole, CloudNetworkConfigUser, CredentialOperatorRole, CredentialOperatorUser, EbsCsiOperatorRole, EbsCsiOperatorUser,
  IngressRole, IngressUser,
} from '../../src';
import { fixtures as driverFixtures } from '../eks/ebs-csi.fixture';
import { Fixture } from '../support/fixture';
import { vpc } from '../support/world';

const [driver] = driverFixtures;

export const fixtures: Fixture[] = [
  ...twins(IngressRole, IngressUser, {
    cases: ['ingress', 'ingress-more'],
    props: (stack, name) => ({ clusterDomain: `${name}.example.com`, hostedZones: [zone(stack, 'Z0ALPHAPRIVATE'), zone(stack, 'Z0SHAREDPUBLIC')] }),
    features: {
      'shared-vpc': (stack) => ({ privateZoneRole: zoneRole(stack) }),
      'additional-domains': () => ({ additionalDomains: ['shop.example.com'] }),
    },
    alternatives: { 'any-zone': () => ({ hostedZones: undefined }) },
  }),
  ...twins(EbsCsiOperatorRole, EbsCsiOperatorUser, {
    cases: [...driver.cases, 'ebs-csi-operator'],
    props: (_, infrastructureId) => ({ infrastructureId }),
    features: driver.features,
  }),
  ...twins(CloudNetworkConfigRole, CloudNetworkConfigUser, {
    cases: ['cloud-network-config'],
    props: () => ({}),
    features: { vpc: (stack) => ({ vpc: vpc(stack) }) },
  }),
  ...twins(CredentialOperatorRole, CredentialOperatorUser, {
    cases: ['credential-operator'],
    props: (_, infrastructureId) => ({ infrastructureId }),
    features: {},
  }),
];

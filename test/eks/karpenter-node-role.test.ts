import { fixtures } from './karpenter-node-role.fixture';
import { describeContract } from '../support/component-contract';

fixtures.forEach(describeContract);

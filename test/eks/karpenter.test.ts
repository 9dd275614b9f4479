import { fixtures } from './karpenter.fixture';
import { describeContract } from '../support/component-contract';

fixtures.forEach(describeContract);

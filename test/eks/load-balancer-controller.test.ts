import { fixtures } from './load-balancer-controller.fixture';
import { describeContract } from '../support/component-contract';

fixtures.forEach(describeContract);

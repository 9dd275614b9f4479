import { fixtures } from './ebs-csi.fixture';
import { describeContract } from '../support/component-contract';

fixtures.forEach(describeContract);

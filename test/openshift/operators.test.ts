import { fixtures } from './operators.fixture';
import { describeContract } from '../support/component-contract';

fixtures.forEach(describeContract);

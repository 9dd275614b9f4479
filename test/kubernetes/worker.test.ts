import { fixtures } from './worker.fixture';
import { describeContract } from '../support/component-contract';

fixtures.forEach(describeContract);

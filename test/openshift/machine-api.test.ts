import { fixtures } from './machine-api.fixture';
import { describeContract } from '../support/component-contract';

fixtures.forEach(describeContract);

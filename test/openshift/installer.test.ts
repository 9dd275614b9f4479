import { fixtures } from './installer.fixture';
import { describeContract } from '../support/component-contract';

fixtures.forEach(describeContract);

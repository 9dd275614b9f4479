import { fixtures } from './controller-manager.fixture';
import { describeContract } from '../support/component-contract';

fixtures.forEach(describeContract);

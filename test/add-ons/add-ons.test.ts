import { fixtures } from './add-ons.fixture';
import { describeContract } from '../support/component-contract';

fixtures.forEach(describeContract);

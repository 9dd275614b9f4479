import { fixtures } from './image-registry.fixture';
import { describeContract } from '../support/component-contract';

fixtures.forEach(describeContract);

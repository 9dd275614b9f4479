export * from './image-registry/image-registry';
export * from './image-registry/options';
export * from './machine-api/machine-api';
export * from './machine-api/options';
export * from './options';

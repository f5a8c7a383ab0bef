export * from './gates';
export * from './staleness';

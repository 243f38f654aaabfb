const integration = process.env.NODEGROUPS_INTEGRATION === '1';
const DAY_MS = 86_400_000;

export default {
  testMatch: [integration ? '**/integration/**/*.test.ts' : '**/test/**/*.test.ts'],
  testPathIgnorePatterns: [
    '/node_modules/',
    '/dist/',
    '/\\.cache/',
    ...(integration ? [] : ['/integration/']),
  ],
  modulePathIgnorePatterns: [
    '<rootDir>/(\\.cache|dist|release)/',
    '<rootDir>/packages/[^/]+/dist/',
  ],
  // A guard against a hang, not a measure of speed: no test depends on how fast the machine is.
  testTimeout: process.env.MODEL_RUNS ? DAY_MS : 900_000,
  maxWorkers: '100%',
  workerIdleMemoryLimit: '1500MB',
  extensionsToTreatAsEsm: ['.ts'],
  transform: { '\\.ts$': ['@swc/jest', { jsc: { target: 'es2023' } }] },
  moduleNameMapper: {
    '^@nodegroups/([^/]+)$': '<rootDir>/packages/$1/src/index.ts',
    '^@nodegroups/([^/]+)/(.+)$': '<rootDir>/packages/$1/src/$2.ts',
    '^(\\.{1,2}/.*)\\.js$': ['$1.js', '$1.ts'],
  },
};

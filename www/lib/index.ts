export { RayfrontError, type ErrorCode } from './error.js';
export { configure, type Configuration } from './modules.js';

export { RayfrontError, type ErrorCode } from './error.js';
export { configure, type Configuration } from './modules.js';
export { createDom, type Dom, type DomChild, type DomElement, type DomProperties } from './dom.js';
export { createRouter, type Route, type RouteHandler, type Router, type RouteVisit } from './router.js';

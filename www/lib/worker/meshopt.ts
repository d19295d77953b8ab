/*! meshoptimizer: Copyright (c) Arseny Kapoulkine, MIT License */
// A script of its own, which the worker imports when a model needs it.
import { MeshoptDecoder } from 'meshoptimizer/decoder';

Object.assign(globalThis, { MeshoptDecoder });

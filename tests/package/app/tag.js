// A bundler drops this import unless the package's `sideEffects` names the file.
import 'rayfront/viewer';

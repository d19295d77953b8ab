const isSky = ({ name }) => /\.(hdr|exr)$/i.test(name);

/** Puts the visitor's files into a path tracer. A failed load leaves the picture as it was. */
export class Files {
  /** Of the model, without its extension. */
  name = 'rayfront';
  #gpu;
  #tracer;
  #status;
  #sceneChanged;
  #sky;
  #hasOwnSky = false;
  /** A newer model or sky cancels the load of an older one. */
  #loads = {};
  #warnings = new Set();

  constructor(gpu, tracer, sky, status, sceneChanged) {
    [this.#gpu, this.#tracer, this.#sky, this.#status, this.#sceneChanged] = [
      gpu,
      tracer,
      sky,
      status,
      sceneChanged,
    ];
    gpu.on('warning', ({ detail }) => this.#warnings.add(detail));
  }

  /** `source` is the drop that `list` came from, if any: only that can list a folder. */
  async open(list, source = list) {
    const files = [...list];
    if (files.length === 0) return;
    const [sky, others] = [files.find(isSky), files.filter((file) => !isSky(file))];
    const model = others.find(({ name }) => /\.gl(b|tf)$/i.test(name)) ?? others[0];
    this.#warnings.clear();
    this.#status.say('Loading…');
    try {
      const opened = await Promise.all([model && this.#openModel(model, source), sky && this.#openSky(sky)]);
      this.#status.say([...opened.filter(Boolean), ...this.#warnings].join(' · '));
    } catch (error) {
      if (error.code !== 'aborted') this.#status.fail(error);
    }
  }

  #begin(kind) {
    this.#loads[kind]?.abort();
    return (this.#loads[kind] = new AbortController());
  }

  async #openModel({ name }, source) {
    const scene = await this.#gpu.loadScene(source, { signal: this.#begin('model').signal });
    const before = this.#tracer.scene;
    this.#tracer.set({
      scene,
      camera: null,
      clamp: null,
      ...(!this.#hasOwnSky && { environment: 'studio' }),
    });
    before.destroy();
    this.name = name.replace(/\.\w+$/, '');
    this.#sceneChanged();
    return `${name}: ${scene.triangleCount.toLocaleString('en')} triangles`;
  }

  async #openSky(file) {
    const environment = await this.#gpu.loadEnvironment(file, { signal: this.#begin('sky').signal });
    this.#tracer.set({ environment });
    this.#sky.destroy();
    [this.#sky, this.#hasOwnSky] = [environment, true];
    return `${file.name}: ${environment.width} × ${environment.height}`;
  }
}

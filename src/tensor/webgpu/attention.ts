/** GATv2's attention. Gradients are gathered along edges sorted for the purpose, so nothing needs an atomic. */
import * as tf from '@tensorflow/tfjs';
import { type AttentionCall, type AttentionInputs, SLOPE, targetsOf } from '../attention';
import { adopted } from '../kernel-set';
import { runShader, type Shader } from './program';

const TOPOLOGY = ['offsets', 'sources', 'types', 'targets', 'starts', 'order'] as const;

/** The edges of each group, as `order[starts[group]]` up to `order[starts[group + 1]]`. */
function groupedBy(groupOf: Int32Array, groups: number): Record<'starts' | 'order', Int32Array> {
  const starts = new Int32Array(groups + 1);
  for (const group of groupOf) (starts[group + 1] as number)++;
  for (let group = 0; group < groups; group++) (starts[group + 1] as number) += starts[group] as number;
  const [filled, order] = [starts.slice(), new Int32Array(groupOf.length)];
  for (const [link, group] of groupOf.entries()) order[(filled[group] as number)++] = link;
  return { starts, order };
}

/** Runs shaders that can all read `tensors`, the topology, and the sum that a link's score is made from. */
function shaders({ topology }: AttentionCall, { projected, edge, attention }: AttentionInputs) {
  const [heads = 1, width = 1] = attention.shape;
  const [size, targets] = [heads * width, targetsOf(topology)];
  const run = (
    name: string,
    shader: Pick<Shader, 'outputShape' | 'threads' | 'lanes'> & ReturnType<Shader['code']>,
    more: Record<string, tf.TensorInfo>,
    groups: Partial<ReturnType<typeof groupedBy>> = {},
  ): tf.Tensor => {
    // In one buffer, since a shader may bind only eight.
    const lists = TOPOLOGY.map((list) => ({ ...topology, targets, ...groups })[list] ?? new Int32Array());
    const places = lists.map((_, index) => lists.slice(0, index).reduce((sum, { length }) => sum + length, 0));
    const graph = new Int32Array(lists.reduce((sum, { length }) => sum + length, 0));
    for (const [index, list] of lists.entries()) graph.set(list, places[index]);
    const inputs = { projected, edge, attention, graph: tf.tensor1d(graph, 'int32'), ...more };
    const expand = (code = ''): string =>
      code
        .replace(/MIXED/g, `(projected[LEFT + c] + projected[RIGHT + c] + edge[types(link) * ${size} + c])`)
        .replace(/LEFT/g, `sources(link) * ${3 * size}`)
        .replace(/RIGHT/g, `sources(offsets(node)) * ${3 * size} + ${size}`)
        .replace(new RegExp(`(${TOPOLOGY.join('|')})\\(`, 'g'), 'listed(uniforms.$1, ');
    const used = Object.keys(inputs).map((input) => `_ = &${input};`);
    const whole: Shader = {
      ...shader,
      key: `attention ${name} ${heads} ${width}`,
      inputs: Object.fromEntries(Object.keys(inputs).map((input) => [input, 1])),
      outputWidth: 1,
      sizes: Object.fromEntries(TOPOLOGY.map((list, index) => [list, places[index] as number])),
      code: () => ({
        functions: 'fn listed(list: i32, item: i32) -> i32 { return graph[list + item]; }',
        sums: shader.sums,
        add: expand(shader.add),
        finish: used.join('') + expand(shader.finish),
      }),
    };
    return adopted(runShader(whole, inputs));
  };
  return { run, heads, width, size, targets, nodes: topology.offsets.length - 1, links: targets.length };
}

const EACH_LINK = 'for (var link = offsets(node); link < offsets(node + 1); link++)';

export function attention(inputs: AttentionInputs, call: AttentionCall): tf.Tensor[] {
  const { run, heads, width, size, nodes, links } = shaders(call, inputs);
  return tf.tidy(() => {
    const softmax = `
      let node = index / ${heads}; let head = index % ${heads};
      var highest = -3e38; var total = 0.0;
      ${EACH_LINK} {
        var score = 0.0;
        for (var c = head * ${width}; c < (head + 1) * ${width}; c++) {
          let mixed = MIXED;
          score += attention[c] * max(mixed, ${SLOPE} * mixed);
        }
        result[link * ${heads} + head] = score;
        highest = max(highest, score);
      }
      ${EACH_LINK} { total += exp(result[link * ${heads} + head] - highest); }
      ${EACH_LINK} { result[link * ${heads} + head] = exp(result[link * ${heads} + head] - highest) / total; }`;
    const shares = run('shares', { outputShape: [links, heads], threads: nodes * heads, finish: softmax }, {});
    const mix = `
      let node = index / ${size}; let c = index % ${size};
      var sum = projected[RIGHT + ${size} + c];
      ${EACH_LINK} { sum += shares[link * ${heads} + c / ${width}] * projected[LEFT + c]; }
      result[index] = sum;`;
    return [run('mix', { outputShape: [nodes, size], threads: nodes * size, finish: mix }, { shares }), shares];
  });
}

export function attentionGradient(
  { shares, upstream, ...inputs }: AttentionInputs & Record<'shares' | 'upstream', tf.Tensor>,
  call: AttentionCall,
): tf.Tensor[] {
  const { run, heads, width, size, targets, nodes, links } = shaders(call, inputs);
  const { offsets, sources, types } = call.topology;
  return tf.tidy(() => {
    const throughSoftmax = `
      let node = index / ${heads}; let head = index % ${heads};
      var expected = 0.0;
      ${EACH_LINK} {
        var sum = 0.0;
        for (var c = head * ${width}; c < (head + 1) * ${width}; c++) { sum += upstream[node * ${size} + c] * projected[LEFT + c]; }
        result[link * ${heads} + head] = sum;
        expected += sum * shares[link * ${heads} + head];
      }
      ${EACH_LINK} { result[link * ${heads} + head] = shares[link * ${heads} + head] * (result[link * ${heads} + head] - expected); }`;
    const scores = { outputShape: [links, heads], threads: nodes * heads, finish: throughSoftmax };
    const ofScores = run('scores', scores, { shares, upstream });

    /** The sum of `term` over each group's edges. → [groups, size] */
    const gather = (name: string, term: string, groupOf: Int32Array, groups: number): tf.Tensor => {
      const lanes = groups * size < 1024 && links > 32 * groups ? 16 : 1;
      const add = `
        let c = index % ${size};
        for (var item = starts(index / ${size}) + lane; item < starts(index / ${size} + 1); item += ${lanes}) {
          let link = order(item); let node = targets(link); let mixed = MIXED;
          let ofScore = ofScores[link * ${heads} + c / ${width}] * select(${SLOPE}, 1.0, mixed > 0);
          let ofNode = upstream[node * ${size} + c];
          sum += ${term};
        }`;
      const shader = { outputShape: [groups, size], threads: groups * size, lanes, sums: ['sum'], add };
      return run(
        name,
        { ...shader, finish: 'result[index] = sum;' },
        { shares, upstream, ofScores },
        groupedBy(groupOf, groups),
      );
    };
    const [rows = 0] = inputs.projected.shape;
    const [kinds = 0] = inputs.edge.shape;
    const selves = targets.map((node) => sources[offsets[node] as number] as number);
    const ofMixed = 'ofScore * attention[c]';
    const ofProjected = [
      gather('left', `${ofMixed} + shares[link * ${heads} + c / ${width}] * ofNode`, sources, rows),
      gather('right', ofMixed, selves, rows),
      gather('residual', 'ofNode * f32(link == offsets(node))', selves, rows),
    ];
    return [
      tf.concat(ofProjected, 1),
      gather('edge', ofMixed, types, kinds),
      gather('attention', 'ofScore * mixed', selves, rows).sum(0).reshape([heads, width]),
    ];
  });
}

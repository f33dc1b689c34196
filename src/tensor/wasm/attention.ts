/** GATv2's attention, a node and a head at a time. */
import type * as tf from '@tensorflow/tfjs';
import { type AttentionCall, type AttentionInputs, SLOPE } from '../attention';
import { addressOf, clear, output, withCopies } from './heap';
import * as w from './text';

const lanes = (name: string, ...operands: w.Operand[]): string => w.op(`f32x4.${name}`, ...operands);
const item = (list: string, index: w.Operand): string => w.op('i32.load', w.plus(list, w.times(index, 4)));
const keep = (address: w.Operand, value: w.Operand): string => w.op('v128.store32_lane 0', address, value);

/** Runs `body`'s code for each node and head, with these addresses, and with the head's columns of `right` and `own`. */
function overNodes(
  name: string,
  { topology: { offsets, sources, types } }: AttentionCall,
  tensors: AttentionInputs & Record<string, tf.TensorInfo>,
  body: (parts: {
    size: number;
    eachLink(...code: string[]): string;
    channels(code: (access: w.Access, mixed: string) => string): string;
    /** Sets `vTotal`, in every lane, to the sum of `term` along the head's channels. */
    total(term: (access: w.Access, mixed: string) => string): string;
  }) => string[],
): void {
  const [heads = 1, width = 1] = tensors.attention.shape;
  const size = 4 * heads * width;
  const write = (): string => {
    const isWide = width % 4 === 0;
    const mixedBy = ({ read }: w.Access): string =>
      lanes(
        'add',
        lanes('add', read(w.plus('projected', 'left')), read(w.plus('projected', 'right'))),
        read(w.plus('edge', 'kind')),
      );
    const channels = (code: (access: w.Access, mixed: string) => string): string =>
      w.loop(
        'byte',
        0,
        4 * width,
        isWide ? 16 : 4,
        code(isWide ? w.FOUR : w.SINGLE, mixedBy(isWide ? w.FOUR : w.SINGLE)),
      );
    const turned = (by: number): string =>
      w.op(`i8x16.shuffle ${Array.from({ length: 16 }, (_, byte) => (byte + by) % 16).join(' ')}`, 'vTotal', 'vTotal');
    const total = (term: (access: w.Access, mixed: string) => string): string =>
      w.set('vTotal', w.splat(0)) +
      channels((access, mixed) => w.set('vTotal', lanes('add', 'vTotal', term(access, mixed)))) +
      (isWide ? [8, 4] : []).map((by) => w.set('vTotal', lanes('add', 'vTotal', turned(by)))).join('');
    const eachLink = (...code: string[]): string =>
      w.loop(
        'link',
        'first',
        'end',
        1,
        w.set('left', w.plus(w.times(item('sources', 'link'), 3 * size), 'head')),
        w.set('kind', w.plus(w.times(item('types', 'link'), size), 'head')),
        w.set('share', w.times(w.plus(w.times('link', heads), 'which'), 4)),
        ...code,
      );
    const eachHead = w.loop(
      'which',
      0,
      heads,
      1,
      w.set('head', w.times('which', 4 * width)),
      w.set('right', w.plus(w.times(item('sources', 'first'), 3 * size), size, 'head')),
      w.set('own', w.plus(w.times('node', size), 'head')),
      ...body({ size, eachLink, channels, total }),
    );
    const bounds = w.set('first', item('offsets', 'node')) + w.set('end', item('offsets', w.plus('node', 1)));
    return w.loop('node', 0, 'nodes', 1, bounds, eachHead);
  };
  const run = w.routine(
    `${name} ${heads} ${width}`,
    ['nodes', 'offsets', 'sources', 'types', ...Object.keys(tensors)],
    write,
  );
  withCopies([offsets, sources, types], (lists) =>
    run(offsets.length - 1, ...lists, ...Object.values(tensors).map(addressOf)),
  );
}

const SHARE = w.plus('shares', 'share');
const ATTENDED = w.plus('attention', 'head');
const LEFT = w.plus('projected', 'left');

export function attention(inputs: AttentionInputs, call: AttentionCall): tf.TensorInfo[] {
  const { offsets, sources } = call.topology;
  const result = output([offsets.length - 1, inputs.attention.size]);
  const shares = output([sources.length, inputs.attention.shape[0]]);
  const own = w.plus('result', 'own');
  overNodes('attention', call, { ...inputs, result, shares }, ({ size, eachLink, channels, total }) => [
    w.set('vHighest', w.splat(-3e38)),
    eachLink(
      total(({ read }, mixed) =>
        lanes('mul', read(ATTENDED), lanes('pmax', mixed, lanes('mul', mixed, w.splat(SLOPE)))),
      ),
      keep(SHARE, 'vTotal'),
      w.set('vHighest', lanes('pmax', 'vHighest', 'vTotal')),
    ),
    w.set('vAll', w.splat(0)),
    eachLink(
      w.set('vPower', lanes('sub', w.loadEach(SHARE), 'vHighest')),
      w.exponential('vPower'),
      keep(SHARE, 'vPower'),
      w.set('vAll', lanes('add', 'vAll', 'vPower')),
    ),
    channels(({ read, write }) => write(own, read(w.plus('projected', 'right', size)))),
    eachLink(
      w.set('vShare', lanes('div', w.loadEach(SHARE), 'vAll')),
      keep(SHARE, 'vShare'),
      channels(({ read, write }) => write(own, w.multiplyAdd('vShare', read(LEFT), read(own)))),
    ),
  ]);
  return [result, shares];
}

export function attentionGradient(
  inputs: AttentionInputs & Record<'shares' | 'upstream', tf.Tensor>,
  call: AttentionCall,
): tf.TensorInfo[] {
  const zerosLike = ({ shape, size }: tf.Tensor): tf.TensorInfo => output(shape, (address) => clear(address, size));
  const gradients = {
    ofProjected: zerosLike(inputs.projected),
    ofEdge: zerosLike(inputs.edge),
    ofAttention: zerosLike(inputs.attention),
  };
  const upstream = w.plus('upstream', 'own');
  const addTo = ({ read, write }: w.Access, place: string, value: string): string =>
    write(place, lanes('add', read(place), value));
  overNodes('attention gradient', call, { ...inputs, ...gradients }, ({ size, eachLink, channels, total }) => {
    const ofShare = w.set('vShare', w.loadEach(SHARE)) + total(({ read }) => lanes('mul', read(upstream), read(LEFT)));
    return [
      channels((access) => addTo(access, w.plus('ofProjected', 'right', size), access.read(upstream))),
      w.set('vExpected', w.splat(0)),
      eachLink(ofShare, w.accumulate('vExpected', 'vShare', 'vTotal')),
      eachLink(
        ofShare,
        w.set('vScore', lanes('mul', 'vShare', lanes('sub', 'vTotal', 'vExpected'))),
        w.set('vGentle', lanes('mul', 'vScore', w.splat(SLOPE))),
        channels((access, mixed) =>
          [
            w.set('vMixed', mixed),
            w.set('vSloped', w.op('v128.bitselect', 'vScore', 'vGentle', lanes('gt', 'vMixed', w.splat(0)))),
            w.set('vOfMixed', lanes('mul', 'vSloped', access.read(ATTENDED))),
            addTo(access, w.plus('ofAttention', 'head'), lanes('mul', 'vSloped', 'vMixed')),
            addTo(access, w.plus('ofProjected', 'left'), w.multiplyAdd('vShare', access.read(upstream), 'vOfMixed')),
            addTo(access, w.plus('ofProjected', 'right'), 'vOfMixed'),
            addTo(access, w.plus('ofEdge', 'kind'), 'vOfMixed'),
          ].join(''),
        ),
      ),
    ];
  });
  return Object.values(gradients);
}

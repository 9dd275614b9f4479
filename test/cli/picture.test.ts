import fc from 'fast-check';
import { Link } from '../../src/cli/report/content';
import { drawLinks } from '../../src/cli/report/picture';

const IDENTITIES = ['a', 'b', 'c', 'd', 'e'];
const anchors = new Map(IDENTITIES.map((name) => [name, name]));

function boxesOf(links: Link[]) {
  const boxes = drawLinks(links, anchors).matchAll(/<title>(\w+)<\/title><rect x="(\d+)" y="(\d+)"/g);
  return Object.fromEntries([...boxes].map(([, name, x, y]) => [name, { x: Number(x), y: Number(y) }]));
}

test('a chain of roles runs from left to right, and a long line passes behind no box', () => {
  const { pods, a, b, c } = boxesOf([
    { from: 'b', verb: 'pass', to: 'c' }, { from: 'a', verb: 'assume', to: 'b' },
    { from: 'pods', verb: 'assume', to: 'a' }, { from: 'ec2', verb: 'assume', to: 'c' },
  ]);
  expect(pods.x < a.x && a.x < b.x && b.x < c.x).toBe(true);
  expect([a.y, b.y]).not.toContain(c.y);
});

test('with any links, cycles included, each name has a place of its own', () => {
  const link = fc.record<Link>({
    from: fc.constantFrom(...IDENTITIES, 'pods', 'ec2'), verb: fc.constant('assume'), to: fc.constantFrom(...IDENTITIES, 'outside'),
  });
  fc.assert(fc.property(fc.array(link, { minLength: 1 }), (links) => {
    const places = Object.values(boxesOf(links)).map(({ x, y }) => `${x} ${y}`);
    expect(new Set(places).size).toBe(new Set(links.flatMap(({ from, to }) => [from, to])).size);
  }), { seed: 20260101 });
});

// A class that its sheet lacks is `undefined` at run time, and no type check sees that.
import { globSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'

function classesUsedIn(file) {
  const source = readFileSync(file, 'utf8')
  return [...source.matchAll(/^import (\w+) from '(.+\.module\.css)'/gm)].flatMap(([, binding, path]) => {
    const sheet = readFileSync(join(dirname(file), path), 'utf8')
    const uses = source.matchAll(new RegExp(String.raw`(?<![\w./])${binding}\.(\w+)`, 'g'))
    return [...uses].map(([, name]) => ({ file, name, exists: new RegExp(String.raw`\.${name}(?![\w-])`).test(sheet) }))
  })
}

test('every class that a component uses is in its sheet', () => {
  const used = globSync('web/**/*.tsx').flatMap(classesUsedIn)
  expect(used).not.toEqual([])
  expect(used.filter(({ exists }) => !exists)).toEqual([])
})

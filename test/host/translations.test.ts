import { globSync, readFileSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { build } from 'vite'
import { expect, test } from 'vitest'
import { textsOf, translations } from '../../scripts/bundle/translations.ts'

test.each(globSync('locale/**/zh.json'))('%s comes out of a build as it was written', async path => {
  const entry = {
    name: 'entry',
    resolveId: id => (id.endsWith('entry.js') ? resolve(dirname(path), 'entry.js') : null),
    load: id => (id.endsWith('entry.js') ? "export { default } from './zh.json'" : null),
  }
  const [{ output }] = await build({
    configFile: false,
    logLevel: 'silent',
    plugins: [entry, translations()],
    build: { write: false, lib: { entry: 'entry.js', formats: ['es'] } },
  })
  const built = await import(`data:text/javascript;base64,${Buffer.from(output[0].code).toString('base64')}`)
  expect(built.default).toEqual(JSON.parse(readFileSync(path, 'utf8')))
})

test('texts follow the English keys, and a missing one is named', () => {
  const english = { yes: 'Yes', more: { no: 'No' } }
  expect(textsOf({ more: { no: '否' }, yes: '是' }, english, 'zh.json')).toEqual(['是', '否'])
  expect(() => textsOf({ yes: '是', more: {} }, english, 'zh.json')).toThrow('zh.json > more > no is not translated.')
})

import { readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Plugin } from 'vite'
import type { Words } from './with-texts.ts'

const PREFIX = '\0translation:'
const WITH_TEXTS = join(import.meta.dirname, 'with-texts.ts')

const readWords = (path: string) => JSON.parse(readFileSync(path, 'utf8')) as Words

/** The texts of `translated`, in the order of the English keys. */
export function textsOf(translated: Words | string | undefined, english: Words | string, path: string): string[] {
  if (typeof english === 'string') {
    if (typeof translated !== 'string') throw new Error(`${path} is not translated.`)
    return [translated]
  }
  if (typeof translated !== 'object') throw new Error(`${path} is not translated.`)
  return Object.entries(english).flatMap(([key, words]) => textsOf(translated[key], words, `${path} > ${key}`))
}

/** Ships each `zh.json` as its texts alone. It takes its keys from the `en.json` beside it when the bundle loads. */
export function translations(): Plugin {
  return {
    name: 'translations',
    enforce: 'pre',
    resolveId: (id, importer) =>
      importer && id.endsWith('/zh.json') ? PREFIX + join(dirname(importer), dirname(id)) : null,
    load(id) {
      if (!id.startsWith(PREFIX)) return null
      const folder = id.slice(PREFIX.length)
      const english = join(folder, 'en.json')
      const chinese = join(folder, 'zh.json')
      const texts = textsOf(readWords(chinese), readWords(english), chinese)
      return `
        import english from ${JSON.stringify(english)}
        import { withTexts } from ${JSON.stringify(WITH_TEXTS)}
        export default withTexts(english, ${JSON.stringify(texts)}.values())`
    },
  }
}

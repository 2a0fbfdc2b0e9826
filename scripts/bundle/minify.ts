import { minify } from '@swc/core'
import type { Plugin } from 'vite'

/** i18next prints these only with its `debug` option. */
const DEBUG_LOGS = ['log', 'warn', 'once', 'deprecate'].map(level => `this.logger.${level}`)

/** Goes before Vite's own minifier, which does not inline the functions that are called once. */
export function inlineFunctions(): Plugin {
  return {
    name: 'inline-functions',
    renderChunk: code => minify(code, { ecma: 2020, compress: { passes: 3, pure_funcs: DEBUG_LOGS } }),
  }
}

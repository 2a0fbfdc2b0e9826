import type { Plugin, UserConfig } from 'vite'
import manifest from './package.json' with { type: 'json' }
import { inlineCss } from './scripts/inline-css.ts'

/** What DSH's module table hands to a client bundle on every supported host. */
const HOST_MODULES = [
  'react',
  'react/jsx-runtime',
  'react-dom',
  'react-dom/client',
  '@deepseek-ai/dsh-client-ui-primitives',
]

/**
 * Radix puts a focus guard first in the body, and DSH's `> * + *` rules then restyle the whole conversation each time
 * a dialog opens. The dialog loops Tab itself.
 */
function withoutFocusGuards(): Plugin {
  const stub = '\0focus-guards'
  return {
    name: 'without-focus-guards',
    enforce: 'pre',
    resolveId: id => (id === '@radix-ui/react-focus-guards' ? stub : null),
    load: id => (id === stub ? 'export function useFocusGuards() {}' : null),
  }
}

export const hostBuild: UserConfig = {
  ssr: { noExternal: true },
  build: {
    ssr: true,
    target: 'node22',
    license: { fileName: 'host-licenses.json' },
    rolldownOptions: {
      input: { 'index': 'host/index.ts', 'client-contract': 'host/client-contract.ts', 'outline': 'host/outline.ts' },
      external: [/^node:/, /^@deepseek-ai\//],
      output: { chunkFileNames: '[name]-[hash].js' },
    },
  },
}

export const clientBuild: UserConfig = {
  plugins: [inlineCss(), withoutFocusGuards()],
  define: { 'process.env.NODE_ENV': JSON.stringify('production') },
  build: {
    license: { fileName: 'client-licenses.json' },
    lib: {
      entry: 'web/index.tsx',
      formats: ['iife'],
      name: 'plugin',
      fileName: () => 'client.js',
      cssFileName: 'client',
    },
    rolldownOptions: {
      external: HOST_MODULES,
      // Libraries mark themselves "use client" for React servers, which means nothing here.
      checks: { moduleLevelDirective: false },
      output: {
        codeSplitting: false,
        minify: true,
        // A classic script, which hands DSH's loader a factory.
        globals: id => `require(${JSON.stringify(id)})`,
        postBanner: `window.__ModuleLoader__.load({id:${JSON.stringify(manifest.name)},factory(require){"use strict";`,
        postFooter: 'return plugin}});',
      },
    },
  },
}

/** Storybook reads this; scripts/build.ts runs the two builds above. */
export default {} satisfies UserConfig

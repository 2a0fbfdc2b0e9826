import { QueryClient, QueryClientProvider } from '@tanstack/react-query'
import type { i18n } from 'i18next'
import type { ReactNode } from 'react'
import { I18nextProvider } from 'react-i18next'
import type { HostServices } from './dsh/port.ts'
import { createFlowStore, type FlowStore } from './flow.ts'
import { ChoicesContext } from './hooks/useChoices.ts'
import { FlowContext } from './hooks/useFlow.ts'
import { HostContext } from './hooks/useHost.ts'
import { NewsContext } from './hooks/useNews.ts'
import { NotesContext } from './hooks/useNote.ts'
import { createI18n } from './i18n.ts'
import { createNews, type NewsStore } from './news/news.ts'
import { createKeptChoices, type KeptChoices } from './plan/kept-choices.ts'
import { migrateNotes } from './plan/migrate.ts'
import { createNotes, type Notes } from './plan/notes.ts'

/** Each slot is a React root of ours; they share these. */
export interface Shared {
  host: HostServices
  i18n: i18n
  queryClient: QueryClient
  flow: FlowStore
  notes: Notes
  choices: KeptChoices
  news: NewsStore
}

function createQueryClient() {
  // The host answers even when the browser is offline, and DSH tells us when its state may have changed.
  return new QueryClient({
    defaultOptions: {
      queries: { networkMode: 'always', retry: false, refetchOnWindowFocus: false },
      mutations: { networkMode: 'always', retry: false },
    },
  })
}

export function createShared(host: HostServices, language: string): Shared {
  migrateNotes()
  return {
    host,
    i18n: createI18n(language),
    queryClient: createQueryClient(),
    flow: createFlowStore(),
    notes: createNotes(),
    choices: createKeptChoices(),
    news: createNews(),
  }
}

export function Providers({
  host,
  i18n,
  queryClient,
  flow,
  notes,
  choices,
  news,
  children,
}: Shared & { children: ReactNode }) {
  return (
    <HostContext.Provider value={host}>
      <QueryClientProvider client={queryClient}>
        <I18nextProvider i18n={i18n}>
          <FlowContext.Provider value={flow}>
            <NotesContext.Provider value={notes}>
              <ChoicesContext.Provider value={choices}>
                <NewsContext.Provider value={news}>{children}</NewsContext.Provider>
              </ChoicesContext.Provider>
            </NotesContext.Provider>
          </FlowContext.Provider>
        </I18nextProvider>
      </QueryClientProvider>
    </HostContext.Provider>
  )
}

/** The panel's preview. It asks the host only for what is on screen. */
import { keepPreviousData, skipToken, useInfiniteQuery, useQuery } from '@tanstack/react-query'
import { useState } from 'react'
import type { ChangePage, FieldProblem, Savings, SessionPage, SettingsForm } from '../../host/contract.ts'
import { useCall } from './useCall.ts'
import { useCurrentSession } from './useHost.ts'

const ITEMS_AT_A_TIME = 50

interface Trial {
  sessionId: string
  settings: SettingsForm
}

export interface OpenItem {
  step: string
  id: string
  page: number
}

export interface PreviewState {
  current: string | undefined
  /** Undefined while they load. */
  sessions: SessionPage['sessions'] | undefined
  /** Absent if there are none. */
  listOlder?: () => void
  error: Error | null
  loading: boolean
  /** What the result is of. */
  tried?: Trial
  savings?: Savings
  problems?: FieldProblem[]
  /** `texts` is undefined while they load, and null if the session has moved on. */
  opened?: OpenItem & { texts?: ChangePage | null; error: Error | null }
  run(trial: Trial): void
  showMore(): void
  open(item: OpenItem | undefined): void
}

export function useCompactionPreview(): PreviewState {
  const call = useCall()
  const [asked, ask] = useState<{ trial?: Trial; items: number; runs: number }>({ items: 0, runs: 0 })
  const [item, open] = useState<OpenItem>()
  const { trial, items, runs } = asked

  const listing = useInfiniteQuery({
    queryKey: ['compaction', 'sessions'],
    queryFn: ({ pageParam }) => call('compaction.sessions', { offset: pageParam }),
    initialPageParam: 0,
    getNextPageParam: page => page.next,
  })
  const savings = useQuery({
    queryKey: ['compaction', 'savings', runs, trial, items],
    queryFn: trial ? ({ signal }) => call('compaction.savings', { ...trial, items }, signal) : skipToken,
    placeholderData: items > ITEMS_AT_A_TIME ? keepPreviousData : undefined,
    gcTime: 0,
  })
  const change = useQuery({
    queryKey: ['compaction', 'change', runs, trial, item],
    queryFn: trial && item ? ({ signal }) => call('compaction.change', { ...trial, ...item }, signal) : skipToken,
    // Another page of the same item keeps the buttons, and so the focus, in place.
    placeholderData: (previous, query) => {
      const last = query?.queryKey.at(-1) as OpenItem | undefined
      return last?.step === item?.step && last?.id === item?.id ? previous : undefined
    },
    gcTime: 0,
  })

  return {
    current: useCurrentSession(),
    sessions: listing.isPending ? undefined : (listing.data?.pages.flatMap(page => page.sessions) ?? []),
    listOlder: listing.hasNextPage ? () => void listing.fetchNextPage() : undefined,
    error: savings.error ?? listing.error,
    loading: savings.isFetching,
    tried: trial,
    savings: savings.data?.valid ? savings.data.value : undefined,
    problems: savings.data?.valid === false ? savings.data.problems : undefined,
    opened: item && {
      ...item,
      texts: change.data && (change.data.valid ? change.data.value : null),
      error: change.error,
    },
    run(next) {
      ask({ trial: next, items: ITEMS_AT_A_TIME, runs: runs + 1 })
      open(undefined)
    },
    showMore: () => ask({ ...asked, items: items + ITEMS_AT_A_TIME }),
    open,
  }
}

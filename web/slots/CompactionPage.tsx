import type { ReactNode } from 'react'
import type { CompactionState } from '../../host/contract.ts'
import { CompactionPanel } from '../components/compaction/CompactionPanel.tsx'
import { Loading } from '../components/controls/Loading.tsx'
import { useCompactionEditor, useCompactionState } from '../hooks/useCompactionEditor.ts'
import { useCompactionPreview } from '../hooks/useCompactionPreview.ts'

function Editor({ state }: { state: CompactionState }): ReactNode {
  return <CompactionPanel state={state} editor={useCompactionEditor(state)} preview={useCompactionPreview()} />
}

export function CompactionPage(): ReactNode {
  const query = useCompactionState()
  return query.data ? <Editor state={query.data} /> : <Loading query={query} />
}

import type { CommitPreview, CommittedFile, RunCommit } from '../../host/contract.ts'

const client: CommittedFile = { path: 'src/client.ts', status: 'modified', shared: true }
const backoff: CommittedFile = { path: 'src/backoff.ts', status: 'added' }
const queue: CommittedFile = { path: 'src/队列.ts', status: 'deleted' }

export const commitPreview: CommitPreview = {
  directory: '/projects/uploader',
  branch: 'main',
  newBranch: { name: 'retry-failed-uploads', proposed: true },
  each: [
    { position: 0, message: 'Retry in the client\n\nRetry failed uploads', files: [backoff, client] },
    { position: 1, message: 'Keep failed files in the queue\n\nRetry failed uploads', files: [queue] },
  ],
  all: {
    message: 'Retry failed uploads\n\n- Retry in the client\n- Keep failed files in the queue',
    files: [backoff, client, queue],
  },
  omitted: [],
  submodules: [],
  verdict: null,
  signs: false,
  obstacle: null,
  digest: 'commits-1',
}

export const omitted: CommitPreview['omitted'] = [
  { path: 'README.md', reason: 'overlaps' },
  { path: 'package.json', reason: 'overlaps' },
  { path: 'notes/ideas.md', reason: 'untracked' },
]

export const unsure: CommitPreview['unsure'] = { doubts: ['background'], paths: ['src/generated.ts'] }

export const commits: RunCommit[] = [
  { id: '3f9a1c2'.padEnd(40, '0'), subject: 'Retry in the client', branch: 'retry-failed-uploads' },
  { id: 'b71e04d'.padEnd(40, '0'), subject: 'Keep failed files in the queue', branch: 'retry-failed-uploads' },
]

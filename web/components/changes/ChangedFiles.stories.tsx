import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as changed from '../../../test/web/change-fixtures.ts'
import { ChangedFiles } from './ChangedFiles.tsx'

const meta = {
  component: ChangedFiles,
  args: { lists: changed.files, running: false, onOpen: fn() },
} satisfies Meta<typeof ChangedFiles>

export default meta
type Story = StoryObj<typeof meta>

export const Lists: Story = {}
export const AllLists: Story = {
  args: {
    lists: {
      ...changed.files,
      planFile: { ...changed.edited, path: 'PLAN.md' },
      unseen: ['.env'],
      leftAlone: ['README.md'],
      leftOut: ['src/search.ts'],
    },
  },
}
export const OutsideGit: Story = {
  args: {
    running: true,
    lists: { ...changed.files, ...changed.outsideGit, unchanged: [], unseen: ['src/settings/'], unlisted: 3 },
  },
}
export const WithAsides: Story = { args: { lists: { ...changed.files, ...changed.asides } } }

import type { Meta, StoryObj } from '@storybook/react-vite'
import { form, idlePreview, providers, state } from '../../../test/web/compaction-fixtures.ts'
import { CompactionPanel } from './CompactionPanel.tsx'

const meta = {
  component: CompactionPanel,
  args: {
    state: state(),
    editor: {
      settings: form,
      dirty: false,
      saved: false,
      error: null,
      problems: [],
      providers: { data: providers, error: null },
      edit() {},
      discard() {},
      save() {},
      reset() {},
    },
    preview: idlePreview,
  },
} satisfies Meta<typeof CompactionPanel>

export default meta
type Story = StoryObj<typeof meta>

export const Defaults: Story = {}

import type { Meta, StoryObj } from '@storybook/react-vite'
import { screen, userEvent } from 'storybook/test'
import type { CompactionState, Savings } from '../../host/contract.ts'
import { replies, savings, state } from '../../test/web/compaction-fixtures.ts'
import { pressing } from '../../test/web/play.ts'
import { never, refuse, type Replies } from '../../test/web/stage.ts'
import { CompactionPage } from './CompactionPage.tsx'

const replying = (changed: Replies) => ({ parameters: { replies: { ...replies, ...changed } } })
const about = (changes: Partial<CompactionState>) => replying({ 'compaction.settings': () => state(changes) })
const previewing = (changes: Partial<Savings>) => ({
  ...replying({ 'compaction.savings': () => ({ valid: true, value: { ...savings, ...changes } }) }),
  play: pressing('compaction.preview.run'),
})

const meta = { component: CompactionPage, ...replying({}) } satisfies Meta<typeof CompactionPage>

export default meta
type Story = StoryObj<typeof meta>

export const Defaults: Story = {}
export const Loading: Story = { ...replying({ 'compaction.settings': never }) }
export const LoadFailed: Story = { ...replying({ 'compaction.settings': refuse({ code: 'internal' }) }) }
export const SettingsUnreadable: Story = { ...about({ unreadable: true }) }
export const BesideTheManager: Story = { ...about({ leftToManager: true }) }
export const HostLacksAnApi: Story = { ...about({ unavailable: [{ feature: 'recall', missing: 'tools.register' }] }) }
export const MethodSkipped: Story = {
  ...about({
    methods: state().methods.map(method => ({
      ...method,
      problem: method.id === 'fold' ? 'no node has seq 99' : null,
    })),
  }),
}
export const ProviderFailed: Story = {
  ...replying({
    'compaction.models': () => [{ id: 'acme', name: 'Acme', models: [], failure: 'The catalog is unreachable.' }],
  }),
}
export const OptionsOpen: Story = {
  async play() {
    for (const button of await screen.findAllByRole('button', { expanded: false })) await userEvent.click(button)
  },
}
export const Unsaved: Story = { play: async () => userEvent.click((await screen.findAllByRole('switch'))[1]!) }
export const Saved: Story = { play: pressing('compaction.save') }
export const Invalid: Story = {
  ...replying({
    'compaction.save': () => ({
      valid: false,
      problems: [
        { field: 'steps.bulky.minChars', rule: 'min', limit: 100 },
        { field: 'automatic.retainPercent', rule: 'below-threshold', limit: 10 },
      ],
    }),
  }),
  play: pressing('compaction.save'),
}
export const SaveFailed: Story = {
  ...replying({ 'compaction.save': refuse({ code: 'storage-failed' }) }),
  play: pressing('compaction.save'),
}
export const Previewed: Story = { ...previewing({}) }
export const PreviewedItem: Story = {
  async play(context) {
    await pressing('compaction.preview.run')(context)
    await userEvent.click(await screen.findByText(/^36,000/))
    await userEvent.click(await screen.findByText('r20 · bash'))
  },
}
export const Previewing: Story = {
  ...replying({ 'compaction.savings': never }),
  play: pressing('compaction.preview.run'),
}
export const PreviewFailed: Story = {
  ...replying({ 'compaction.savings': refuse({ code: 'session-not-found' }) }),
  play: pressing('compaction.preview.run'),
}
export const NothingToHide: Story = { ...previewing({ after: savings.before, steps: [] }) }
export const BelowTheMinimum: Story = { ...previewing({ belowMinimum: true }) }

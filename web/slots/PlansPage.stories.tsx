import type { Meta, StoryObj } from '@storybook/react-vite'
import * as plans from '../../test/web/plans-fixtures.ts'
import { refuse } from '../../test/web/stage.ts'
import { PlansPage } from './PlansPage.tsx'

const meta = {
  component: PlansPage,
  parameters: { replies: { plans: () => plans.page() } },
} satisfies Meta<typeof PlansPage>

export default meta
type Story = StoryObj<typeof meta>

export const Loaded: Story = {}
export const Unreachable: Story = { parameters: { replies: { plans: refuse({ code: 'unreachable' }) } } }
export const Damaged: Story = {
  parameters: {
    replies: { plans: () => ({ ...plans.page(), storage: { code: 'storage-damaged', detail: 'runs/a.json' } }) },
  },
}

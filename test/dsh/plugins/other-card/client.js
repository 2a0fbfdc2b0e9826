// Replaces DSH's plan-review card, as some plugins do.
window.__ModuleLoader__.load({
  id: 'test-other-card',
  factory: require => ({
    inject: ['slots'],
    apply(ctx) {
      const name = 'conversation.composer'
      const select = ({ pendingInteraction, interactions }) =>
        pendingInteraction ?? interactions?.find(({ kind }) => kind === 'question') ?? null
      const Card = () => require('react').createElement('p', null, 'A card from another plugin')
      ctx.slots.inject(name, () => ctx.slots.register({ name, select, priority: -1 }, Card))
    },
  }),
})

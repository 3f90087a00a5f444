/* What the built-ins mean inside an outlined body. The prelude has the caller's side. */
#undef get_work_dim
#undef get_local_id
#undef get_local_size
#undef get_group_id
#undef get_num_groups
#undef get_global_offset
#undef get_global_id
#undef get_global_size
#undef barrier
#define oc_along(member, d, beyond) ((uint)(d) < 3 ? oc_frame->member[(uint)(d)] : (size_t)(beyond))
#define get_work_dim() (oc_frame->work_dim)
#define get_local_id(d) oc_along(local_id, d, 0)
#define get_local_size(d) oc_along(local_size, d, 1)
#define get_group_id(d) oc_along(group_id, d, 0)
#define get_num_groups(d) oc_along(num_groups, d, 1)
#define get_global_offset(d) oc_along(global_offset, d, 0)
#define get_global_id(d) (get_group_id(d) * get_local_size(d) + get_local_id(d) + get_global_offset(d))
#define get_global_size(d) (get_num_groups(d) * get_local_size(d))

/* Any return but that of a barrier ends the work-item. */
#define oc_take_step() ({ uint oc_now_at = oc_frame->next_step; oc_frame->next_step = OC_FINISHED; oc_now_at; })
#define oc_yield(number) { oc_frame->next_step = (number); return; case (number):; }
#define barrier(flags) oc_yield(__COUNTER__ + 1)

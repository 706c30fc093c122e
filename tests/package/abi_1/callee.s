	.file	"callee.c"
	.text
	.globl	weighted
	.p2align	4
	.type	weighted,@function
weighted:
	.cfi_startproc
	cvtsi2sd	%edi, %xmm0
	mulsd	weight(%rip), %xmm0
	retq
.Lfunc_end0:
	.size	weighted, .Lfunc_end0-weighted
	.cfi_endproc

	.globl	count_odd
	.p2align	4
	.type	count_odd,@function
count_odd:
	.cfi_startproc
	subq	$120, %rsp
	.cfi_def_cfa_offset 128
	movq	$0, 16(%rsp)
	movl	%esi, 12(%rsp)
	movq	%rdi, 24(%rsp)
	leaq	12(%rsp), %rax
	movq	%rax, 88(%rsp)
	leaq	16(%rsp), %rax
	movq	%rax, 96(%rsp)
	leaq	24(%rsp), %rax
	movq	%rax, 104(%rsp)
	movslq	%esi, %rax
	movq	$0, 32(%rsp)
	movq	%rax, 40(%rsp)
	movq	$4, 48(%rsp)
	movq	%rdi, 56(%rsp)
	movq	$4, 64(%rsp)
	leaq	32(%rsp), %rax
	movq	%rax, 72(%rsp)
	movq	$0, 80(%rsp)
	leaq	.Lofframp.site.14(%rip), %rdi
	leaq	56(%rsp), %rsi
	leaq	88(%rsp), %rdx
	xorl	%ecx, %ecx
	xorl	%r8d, %r8d
	callq	offramp_compute@PLT
	movq	16(%rsp), %rax
	addq	$120, %rsp
	.cfi_def_cfa_offset 8
	retq
.Lfunc_end1:
	.size	count_odd, .Lfunc_end1-count_odd
	.cfi_endproc

	.p2align	4
	.type	offramp_start_file,@function
offramp_start_file:
	.cfi_startproc
	subq	$40, %rsp
	.cfi_def_cfa_offset 48
	leaq	weight(%rip), %rax
	movq	%rax, 8(%rsp)
	movq	$8, 16(%rsp)
	xorps	%xmm0, %xmm0
	movups	%xmm0, 24(%rsp)
	leaq	.Lofframp.site(%rip), %rdi
	leaq	8(%rsp), %rsi
	callq	offramp_register_declare@PLT
	addq	$40, %rsp
	.cfi_def_cfa_offset 8
	retq
.Lfunc_end2:
	.size	offramp_start_file, .Lfunc_end2-offramp_start_file
	.cfi_endproc

	.p2align	4
	.type	offramp.undeclare,@function
offramp.undeclare:
	leaq	.Lofframp.site(%rip), %rdi
	jmp	offramp_unregister_declare@PLT
.Lfunc_end3:
	.size	offramp.undeclare, .Lfunc_end3-offramp.undeclare

	.p2align	4
	.type	offramp.host.10,@function
offramp.host.10:
	.cfi_startproc
	movl	(%rdi), %ecx
	xorl	%eax, %eax
	testl	%ecx, %ecx
	cmovgl	%ecx, %eax
	jle	.LBB4_4
	movq	8(%rdi), %rcx
	movq	32(%rdi), %rdx
	movq	(%rcx), %rsi
	xorl	%edi, %edi
	.p2align	4
.LBB4_2:
	movl	(%rdx,%rdi,4), %r8d
	movl	%r8d, %r9d
	shrl	$31, %r9d
	addl	%r8d, %r9d
	andl	$-2, %r9d
	subl	%r9d, %r8d
	movslq	%r8d, %r8
	addq	%r8, %rsi
	incq	%rdi
	cmpq	%rdi, %rax
	jne	.LBB4_2
	movq	%rsi, (%rcx)
.LBB4_4:
	retq
.Lfunc_end4:
	.size	offramp.host.10, .Lfunc_end4-offramp.host.10
	.cfi_endproc

	.type	offramp.measure,@function
offramp.measure:
	.cfi_startproc
	movl	(%rdi), %eax
	cltq
	leaq	(,%rax,4), %rcx
	movabsq	$9223372036854775807, %rdx
	leaq	1(%rdx), %rdi
	xorl	%r8d, %r8d
	testl	%eax, %eax
	cmovgq	%r8, %rdx
	cmovgq	%rcx, %rdi
	cmpq	%rdi, %rdx
	cmovgeq	%r8, %rdx
	movq	%rdx, 32(%rsi)
	cmovgeq	%r8, %rdi
	movq	%rdi, 40(%rsi)
	retq
.Lfunc_end5:
	.size	offramp.measure, .Lfunc_end5-offramp.measure
	.cfi_endproc

	.type	offramp.drive.10,@function
offramp.drive.10:
	.cfi_startproc
	subq	$104, %rsp
	.cfi_def_cfa_offset 112
	movq	(%rdi), %rax
	movl	(%rax), %edx
	movl	48(%rdi), %ecx
	xorl	%eax, %eax
	testl	%edx, %edx
	cmovgl	%edx, %eax
	cmpl	$16, %ecx
	je	.LBB6_2
	cmpl	$5, %ecx
	jne	.LBB6_3
.LBB6_2:
	addl	$3, %eax
	shrl	$2, %eax
	movq	%rsp, %rdx
	movq	%rax, (%rdx)
	movq	16(%rdi), %rax
	movq	%rax, 32(%rdx)
	pushq	$1
	.cfi_adjust_cfa_offset 8
	popq	%rax
	.cfi_adjust_cfa_offset -8
	movq	%rax, 8(%rdx)
	movq	24(%rdi), %rcx
	movq	%rcx, 40(%rdx)
	movq	%rax, 16(%rdx)
	movq	32(%rdi), %rcx
	movq	%rcx, 48(%rdx)
	movq	%rax, 24(%rdx)
	movl	40(%rdi), %eax
	movl	%eax, 56(%rdx)
	movl	44(%rdi), %eax
	movl	%eax, 60(%rdx)
	andl	$0, 64(%rdx)
	movl	$1, 68(%rdx)
	movq	$16, 72(%rdx)
	andq	$0, 80(%rdx)
	andq	$0, 88(%rdx)
	andq	$0, 96(%rdx)
	leaq	offramp.kernels(%rip), %rsi
	jmp	.LBB6_4
.LBB6_3:
	movl	%eax, %eax
	movq	%rsp, %rdx
	movq	%rax, (%rdx)
	movq	16(%rdi), %rax
	movq	%rax, 32(%rdx)
	pushq	$1
	.cfi_adjust_cfa_offset 8
	popq	%rax
	.cfi_adjust_cfa_offset -8
	movq	%rax, 8(%rdx)
	movq	24(%rdi), %rcx
	movq	%rcx, 40(%rdx)
	movq	%rax, 16(%rdx)
	movq	32(%rdi), %rcx
	movq	%rcx, 48(%rdx)
	movq	%rax, 24(%rdx)
	movl	40(%rdi), %eax
	movl	%eax, 56(%rdx)
	movl	44(%rdi), %eax
	movl	%eax, 60(%rdx)
	andl	$0, 64(%rdx)
	movl	$1, 68(%rdx)
	movq	$16, 72(%rdx)
	andq	$0, 80(%rdx)
	andq	$0, 88(%rdx)
	andq	$0, 96(%rdx)
	leaq	offramp.kernels+88(%rip), %rsi
.LBB6_4:
	callq	offramp_launch@PLT
	addq	$104, %rsp
	.cfi_def_cfa_offset 8
	retq
.Lfunc_end6:
	.size	offramp.drive.10, .Lfunc_end6-offramp.drive.10
	.cfi_endproc

	.type	acc_count_odd_10_cpu,@function
acc_count_odd_10_cpu:
	.cfi_startproc
	pushq	%rbp
	.cfi_def_cfa_offset 16
	pushq	%r15
	.cfi_def_cfa_offset 24
	pushq	%r14
	.cfi_def_cfa_offset 32
	pushq	%r13
	.cfi_def_cfa_offset 40
	pushq	%r12
	.cfi_def_cfa_offset 48
	pushq	%rbx
	.cfi_def_cfa_offset 56
	.cfi_offset %rbx, -56
	.cfi_offset %r12, -48
	.cfi_offset %r13, -40
	.cfi_offset %r14, -32
	.cfi_offset %r15, -24
	.cfi_offset %rbp, -16
	movl	(%rdi), %ebp
	movq	8(%rdi), %rax
	movq	%rax, -8(%rsp)
	movq	16(%rdi), %r15
	movq	24(%rdi), %rdi
	movq	(%rsi), %r9
	movq	8(%rsi), %r11
	movq	16(%rsi), %r14
	movq	(%rdx), %rbx
	movq	8(%rdx), %r10
	movq	16(%rdx), %r12
	xorl	%esi, %esi
	testl	%ebp, %ebp
	cmovlel	%esi, %ebp
	leaq	(%rbx,%rbp), %rax
	decq	%rax
	xorl	%edx, %edx
	divq	%rbx
	movq	%rax, %rcx
	movq	%rax, %r13
	imulq	%r9, %r13
	cmpq	%rbp, %r13
	cmovaeq	%rbp, %r13
	addq	%r13, %rcx
	cmpq	%rbp, %rcx
	cmovaeq	%rbp, %rcx
	subq	%r13, %rcx
	movl	$2, %ebp
	xorl	%r8d, %r8d
.LBB7_1:
	cmpq	%rcx, %r8
	jae	.LBB7_3
	movl	(%r15,%r13,4), %eax
	cltd
	idivl	%ebp
	movslq	%edx, %rax
	addq	%rax, %rsi
	incq	%r13
	incq	%r8
	jmp	.LBB7_1
.LBB7_3:
	movq	%r10, %rax
	imulq	%rbx, %rax
	imulq	%r12, %rax
	cmpq	$1, %rax
	jne	.LBB7_4
.LBB7_8:
	movq	-8(%rsp), %rax
	addq	%rsi, (%rax)
	jmp	.LBB7_9
.LBB7_4:
	imulq	%r14, %r10
	addq	%r11, %r10
	imulq	%rbx, %r10
	addq	%r9, %r10
	shlq	$4, %r10
	movq	%rsi, 256(%rdi,%r10)
	#MEMBARRIER
	movl	$1, %ecx
	lock		xaddl	%ecx, (%rdi)
	#MEMBARRIER
	incl	%ecx
	cmpq	%rcx, %rax
	jne	.LBB7_9
	andl	$0, (%rdi)
	addq	$256, %rdi
	xorl	%esi, %esi
.LBB7_6:
	subq	$1, %rax
	jb	.LBB7_8
	movq	(%rdi), %rcx
	addq	%rcx, %rsi
	addq	$16, %rdi
	jmp	.LBB7_6
.LBB7_9:
	popq	%rbx
	.cfi_def_cfa_offset 48
	popq	%r12
	.cfi_def_cfa_offset 40
	popq	%r13
	.cfi_def_cfa_offset 32
	popq	%r14
	.cfi_def_cfa_offset 24
	popq	%r15
	.cfi_def_cfa_offset 16
	popq	%rbp
	.cfi_def_cfa_offset 8
	retq
.Lfunc_end7:
	.size	acc_count_odd_10_cpu, .Lfunc_end7-acc_count_odd_10_cpu
	.cfi_endproc

	.p2align	4
	.type	acc_count_odd_10_cpu_v3,@function
acc_count_odd_10_cpu_v3:
	.cfi_startproc
	pushq	%rbp
	.cfi_def_cfa_offset 16
	pushq	%r15
	.cfi_def_cfa_offset 24
	pushq	%r14
	.cfi_def_cfa_offset 32
	pushq	%rbx
	.cfi_def_cfa_offset 40
	.cfi_offset %rbx, -40
	.cfi_offset %r14, -32
	.cfi_offset %r15, -24
	.cfi_offset %rbp, -16
	movl	(%rdi), %eax
	movq	(%rdx), %r10
	movq	8(%rdx), %r9
	movq	%r9, %rcx
	imulq	%r10, %rcx
	imulq	16(%rdx), %rcx
	movq	(%rsi), %r11
	movl	%eax, %edx
	sarl	$31, %edx
	andnl	%eax, %edx, %ebx
	leaq	(%rbx,%r10), %rax
	decq	%rax
	xorl	%r8d, %r8d
	xorl	%edx, %edx
	divq	%r10
	movq	%rax, %rdx
	imulq	%r11, %rdx
	cmpq	%rbx, %rdx
	cmovaeq	%rbx, %rdx
	addq	%rdx, %rax
	cmpq	%rbx, %rax
	cmovaeq	%rbx, %rax
	subq	%rdx, %rax
	je	.LBB8_3
	movq	16(%rdi), %rbx
	xorl	%r8d, %r8d
	xorl	%r14d, %r14d
	.p2align	4
.LBB8_2:
	movl	(%rbx,%rdx,4), %ebp
	movl	%ebp, %r15d
	shrl	$31, %r15d
	addl	%ebp, %r15d
	andl	$-2, %r15d
	subl	%r15d, %ebp
	movslq	%ebp, %r15
	addq	%r15, %r8
	incq	%rdx
	incq	%r14
	cmpq	%rax, %r14
	jb	.LBB8_2
.LBB8_3:
	movq	8(%rdi), %rax
	cmpq	$1, %rcx
	je	.LBB8_9
	movq	24(%rdi), %rdx
	imulq	16(%rsi), %r9
	addq	8(%rsi), %r9
	imulq	%r10, %r9
	addq	%r11, %r9
	shlq	$4, %r9
	movq	%r8, 256(%rdx,%r9)
	#MEMBARRIER
	movl	$1, %esi
	lock		xaddl	%esi, (%rdx)
	#MEMBARRIER
	incl	%esi
	cmpq	%rsi, %rcx
	jne	.LBB8_10
	movl	$0, (%rdx)
	testq	%rcx, %rcx
	je	.LBB8_6
	addq	$256, %rdx
	xorl	%r8d, %r8d
	.p2align	4
.LBB8_8:
	movq	(%rdx), %rsi
	addq	%rsi, %r8
	addq	$16, %rdx
	decq	%rcx
	jne	.LBB8_8
	jmp	.LBB8_9
.LBB8_6:
	xorl	%r8d, %r8d
.LBB8_9:
	addq	%r8, (%rax)
.LBB8_10:
	popq	%rbx
	.cfi_def_cfa_offset 32
	popq	%r14
	.cfi_def_cfa_offset 24
	popq	%r15
	.cfi_def_cfa_offset 16
	popq	%rbp
	.cfi_def_cfa_offset 8
	retq
.Lfunc_end8:
	.size	acc_count_odd_10_cpu_v3, .Lfunc_end8-acc_count_odd_10_cpu_v3
	.cfi_endproc

	.p2align	4
	.type	offramp.unregister_image,@function
offramp.unregister_image:
	.cfi_startproc
	leaq	offramp.image(%rip), %rdi
	jmp	offramp_unregister_image@PLT
.Lfunc_end9:
	.size	offramp.unregister_image, .Lfunc_end9-offramp.unregister_image
	.cfi_endproc

	.type	weight,@object
	.data
	.p2align	3, 0x0
weight:
	.quad	0x4008000000000000
	.size	weight, 8

	.section	.init_array.101,"aw",@init_array
	.p2align	3, 0x0
	.quad	offramp_start_file
	.type	.Lofframp.text,@object
	.section	.rodata.str1.1,"aMS",@progbits,1
.Lofframp.text:
	.asciz	"weight"
	.size	.Lofframp.text, 7

	.type	.Lofframp.text.6,@object
.Lofframp.text.6:
	.zero	1
	.size	.Lofframp.text.6, 1

	.type	.Lofframp.items,@object
	.section	.data.rel.ro,"aw",@progbits
	.p2align	3, 0x0
.Lofframp.items:
	.quad	.Lofframp.text
	.byte	1
	.byte	10
	.short	0
	.short	0
	.short	0
	.size	.Lofframp.items, 16

	.type	.Lofframp.site,@object
	.p2align	4, 0x0
.Lofframp.site:
	.long	1
	.short	8
	.short	0
	.quad	.Lofframp.text.11
	.quad	.Lofframp.text.6
	.long	3
	.long	3
	.quad	.Lofframp.items
	.quad	1
	.size	.Lofframp.site, 48

	.type	offramp.code,@object
	.p2align	3, 0x0
offramp.code:
	.quad	offramp.drive.10
	.quad	offramp.measure
	.quad	.Lofframp.data.19
	.quad	.Lofframp.data.20
	.quad	0
	.quad	offramp.kernels
	.long	0
	.long	2
	.long	5
	.long	0
	.quad	0
	.size	offramp.code, 72

	.type	.Lofframp.text.7,@object
	.section	.rodata.str1.1,"aMS",@progbits,1
.Lofframp.text.7:
	.asciz	"n"
	.size	.Lofframp.text.7, 2

	.type	.Lofframp.text.8,@object
.Lofframp.text.8:
	.asciz	"count"
	.size	.Lofframp.text.8, 6

	.type	.Lofframp.text.9,@object
.Lofframp.text.9:
	.asciz	"values"
	.size	.Lofframp.text.9, 7

	.type	.Lofframp.text.10,@object
.Lofframp.text.10:
	.asciz	"values[0:n]"
	.size	.Lofframp.text.10, 12

	.type	.Lofframp.text.11,@object
.Lofframp.text.11:
	.asciz	"callee.c"
	.size	.Lofframp.text.11, 9

	.type	.Lofframp.text.12,@object
.Lofframp.text.12:
	.asciz	"count_odd"
	.size	.Lofframp.text.12, 10

	.type	.Lofframp.items.13,@object
	.section	.data.rel.ro,"aw",@progbits
	.p2align	3, 0x0
.Lofframp.items.13:
	.quad	.Lofframp.text.10
	.byte	1
	.byte	3
	.short	0
	.short	1
	.short	0
	.size	.Lofframp.items.13, 16

	.type	.Lofframp.arguments,@object
	.p2align	4, 0x0
.Lofframp.arguments:
	.quad	.Lofframp.text.7
	.byte	0
	.byte	3
	.short	0
	.long	4294967295
	.quad	4
	.quad	.Lofframp.text.8
	.byte	5
	.byte	4
	.short	1
	.long	4294967295
	.quad	8
	.quad	.Lofframp.text.9
	.byte	3
	.byte	3
	.short	4
	.long	0
	.quad	0
	.size	.Lofframp.arguments, 72

	.type	.Lofframp.site.14,@object
	.p2align	4, 0x0
.Lofframp.site.14:
	.long	1
	.short	0
	.short	0
	.quad	.Lofframp.text.11
	.quad	.Lofframp.text.12
	.long	10
	.long	11
	.quad	.Lofframp.items.13
	.quad	1
	.quad	.Lofframp.arguments
	.long	3
	.long	5
	.quad	offramp.host.10
	.quad	offramp.code
	.size	.Lofframp.site.14, 80

	.type	.Lofframp.unit,@object
	.section	offramp_link,"aR",@progbits,unique,1
	.p2align	3, 0x0
.Lofframp.unit:
	.asciz	"OFRL\001\000\000\000\330\t\000\000\000\000\000\000BC\300\3365\024\000\000\005\000\000\000b\f0$JY\276\246m\373\265\317\013Q\200L\001\000\000\000!\f\000\000.\002\000\000\013\002!\000\002\000\000\000\"\000\000\000\007\201#\221A\310\004I\006\02029\222\001\204\f%\005\b\031\036\004\213b\200\fE\002B\222\013Bd\0202\0248\b\030K\n22\210H\260d!C\206\210\004G\0342B$q\310\b\021$)@\206\214\020K\0012d\204\b\222\034 #C\210\345\000\031\031B\004\031*(*\220Q\\ #\271@\206\f\031\303\007\313\025\0312\214\214$\007\0312b,9\310\220\021#\310\022\210\016\035:dDG\310\020\"CF\002\031\032\000\211 \000\000\f\000\000\000\"f\004\020\262B\202\311\020RB\202\311\220q\302PH\n\t&C\306\005B2&\b\016\032\002\230#\000\203\"D\003\001#\000s\004\240\000\000\000\000Q\030\000\000\036\000\000\000\033\262\340\377\377\377\377\007@\"\336\301\034\314A\036\302\241\035\340\241\r\344\341\035\352\201\036\322\301\035\312\001\230\207r\210\007`\003!\004\000)lx\203\341\377\377\377\377\207\341\035\314\301\034\344!\034\332\001\036\332\200\034\312a\034\330!\034\344\241\034\000\342\035\314\301\034\344!\034\332\001\036\332`\036\336\241\036\344a\034\312\241\r\334!\034\332\241\034\200{(\207t8\007t\240\007\000\000\000\000I\030\000\000\002\000\000\000\023\204@\230\020\f\000\000\023&|\300\003;\370\005;\240\2036\200\207qh\003vH\007w\250\007|h\203sp\207z\330\360\n\345\320\006\355\240\007\345\320\006\360 \007w\000\007z0\007r\240\007s \007m\000\017rp\007q\240\007s \007z0\007r\320\006\360 \007w \007z`\007t\240\007v@\007m\220\016v@\007z`\007t\320\006\351\020\007r\200\007z\020\007r\200\007m`\016x\000\007z\020\007r\200\007m\340\016x\240\007q`\007z0\007r\240\007v@\007m0\013q \007x\240\364\200\020!\td\310H\221\021@#\204a\021\001X\026\202\360\205\035\024\360\005\002\000\020\000\000\000\000\000\b\300\007\000\300\220\352C\006\000\000\002\000\000\000\000\000\000\000\b\200\017\220\330 PXF\000\000 \013\004\000\000\006\000\000\0002\036\230\f\031\021L\220\214\t&G\306\004CR\021\224\001y\004\000\000\000\261\030\000\000\346\000\000\0003\b\200\034\304\341\034f\024\001=\210C8\204\303\214B\200\007yx\007s\230q\f\346\000\017\355\020\016\364\200\0163\fB\036\302\301\035\316\241\034f0\005=\210C8\204\203\033\314\003=\310C=\214\003=\314x\214tp\007{\b\007yH\207pp\007zp\003vx\207p \207\031\314\021\016\354\220\016\3410\017n0\017\343\360\016\360P\0163\020\304\035\336!\034\330!\035\302a\036f0\211;\274\203;\320C9\264\003<\274\203<\204\003;\314\360\024v`\007{h\0077h\207rh\0077\200\207p\220\207p`\007v(\007v\370\005vx\207w\200\207_\b\207q\030\207r\230\207y\230\201,\356\360\016\356\340\016\365\300\016\3540\003b\310\241\034\344\241\034\314\241\034\344\241\034\334a\034\312!\034\304\201\035\312a\006\326\220C9\310C9\230C9\310C9\270\3038\224C8\210\003;\224\303/\274\203<\374\202;\324\003;\260\303\f\307i\207pX\207rp\203th\007x`\207t\030\207t\240\207\031\316S\017\356\000\017\362P\016\344\220\016\343@\017\341 \016\354P\0163 (\035\334\301\036\302A\036\322!\034\334\201\036\334\340\034\344\341\035\352\001\036f\030Q8\260C:\234\203;\314P$v`\007{h\0077`\207wx\007x\230QL\364\220\017\360P\0163\036j\036\312a\034\350!\035\336\301\035~\001\036\344\241\034\314!\035\360a\006T\205\2038\314\303;\260C=\320C9\374\302<\344C;\210\303;\260\303\214\305\n\207y\230\207w\030\207t\b\007z(\007r\230\201\\\343\020\016\354\300\016\345P\016\3630#\301\322A\036\344\341\027\330\341\035\336\001\036fH\031;\260\203=\264\203\033\204\3038\214C9\314\303<\270\3019\310\303;\324\003<\314H\264q\b\007v`\007q\b\207qX\207\031\333\306\016\354`\017\355\340\006\360 \017\3450\017\345 \017\366P\016n\020\016\3430\016\3450\017\363\340\006\351\340\016\344P\016\3700#\342\354a\034\302\201\035\330\341\027\354!\035\346!\035\304!\035\330!\035\350!\037f \235;\274C=\270\0039\224\2039\314X\274pp\007wx\007z\b\007zH\207wp\207\031\313\347\016\3570\017\341\340\016\351@\017\351\240\017\3450\303\001\003s\250\007w\030\207_\230\207pp\207t\240\207t\320\207r\230\201\204A9\340\3038\260C=\220C9\314@\304\240\035\312\241\035\340A\036\336\301\034f$c0\016\341\300\016\3540\017\351@\017\3450C!\203u\030\007sH\207_\240\207|\200\207r\230\261\224\001<\214\303<\224\3038\320C:\274\203;\314\303\214\305\fH!\025Ba\036\346!\035\316\301\035R\201\024fLg0\016\357 \017\357\340\006\357P\017\3640\017\351@\016\345\340\006\346 \017\341\320\016\3450\243@\203vh\007y\b\207\031R\032\270\303;\204\003;\244C8\314\203\033\204\0039\220\203<\314\003<\204\3038\224\303\fF\r\306!\034\330\201\035\312\241\034~\201\036\362\001\036\312a\306\261\006\356\360\016\346 \017\345P\0163\0226\030\207p\200\007z\250\007y(\207y\230\301\264A8\260\003;\274\3038\374\002=\274\303:\224\203;\314h\334 \035\332\001\036\330!\035\306!\035\350\301\r\344\241\034\314a\206\363\006\350P\016\341\000\017\341\300\016\354\360\016\3430\017\351@\017\345\000y \000\000&\000\000\000\222\036H C\210\f\031\tdd\310\311 \201\214\0042FFF\023\201B\240\220\361\304\310\b9B\206\214\342@|\000\000\000H \001\000callee.c.Debug Info Version\000#\b\2020\202 \fC]Aw\000\001\000\000\000\000\000\000\000\000\000 \000\000\000\fT\000\201\000\0003\f\304P\310H`\202rac\263ks!\023;s\031\253\033%(2bc\263ksi{#\253c+s1c\013;\233\033%8\000\000\000\000\251\030\000\0007\000\000\000\013\nr(\207w\200\007zXp\230C=\270\3038\260C9\320\303\202\346\034\306\241\r\350A\036\302\301\035\346!\035\350!\035\336\301\035\0264\343`\016\347P\017\341 \017\344@\017\341 \017\347P\016\364\260\200\201\007y(\207p`\007vx\207q\b\007z(\007rXp\234\3038\264\001;\244\203=\224\303\002k\034\330!\034\334\341\034\334 \034\344a\034\334 \034\350\201\036\302a\034\320\241\034\310a\034\302\201\035\330a\301\001\017\364 \017\341P\017\364\200\016\013\210u\030\007sH\207\005\3178\274\203;\330C9\310\3039\224\203;\214C9\214\003=\310\003;,(\302\201\035\322\341\034\334a\301D\016\345\020\016\343@\017\351`\017\341@\017\351\360\016\356\320\006\363\220\017\355 \016\357\300\016\000\000\000\000\321\020\000\000\006\000\000\000\007\314<\244\203;\234\003;\224\003=\240\203<\224C8\220\303\001\000\000\000a(\000\000@\000\000\000#\b\202\260@\000\000\000\001\000\000\000\244\022\000\000\341a\000\000\036\000\000\000\"G\310\220Q\026D\035\000\000\000\000\310\360D\006weightedintomnipotent charSimple C/C++ TBAAdouble\000\000\000\023\004\203XU\035G\002\034Fd\000\034\000\030\000\000\000\000\000\000\033\200M\204\000@\300\206\200\3310,\222\263aP&g\303@Q\316\206\241\231\234\r\203e9\000c\"\004\301\030\205\022\f\203 !\325\by\000\000\210\240Q\r\225\007\000@\005\261\021\006\000\032\002\251\006\312\003\000\320\202jh<\000\000\301\201\000\000\000\007\000\000\000v`\\>0\f\221\025\004\227)\020\202\323T\26600\324r\000\005\321L\021\006\000\000\001b\000\000\005\000\000\000[\004\300\3312\004\001\265e\020\002k\3130\004\024\000\000\000\000\000\000\000\000q \000\000\003\000\000\0002\016\020\"\204\001\360\003\000\000\000\000\000\000\000\000e\f\000\000%\000\000\000\022\003\224(\001\000\000\000\003\000\000\000'\000\000\000\006\000\000\000L\000\000\000\001\000\000\000X\000\000\000\000\000\000\000X\000\000\000\002\000\000\000\210\000\000\000\000\000\000\000-\000\000\000\023\000\000\000@\000\000\000\b\000\000\000\037\000\000\000\000\000\000\000\210\000\000\000\000\000\000\000\000\000\000\000\002\000\000\000\000\000\000\000\037\000\000\000\b\000\000\000\037\000\000\000\b\000\000\000\377\377\377\377\000$\000\000\000\000\000\000\037\000\000\000\000\000\000\000\037\000\000\000\377\377\377\377\b\004\000\000\000\000\000\000]\f\000\000\025\000\000\000\022\003\224\250\000\000\000\000offramp.weight.3fcb7dd0c5474517weighted22.1.8x86_64-pc-linux-gnucallee.c\000\000\000"
	.size	.Lofframp.unit, 2536

	.type	offramp.kernels,@object
	.data
	.p2align	3, 0x0
offramp.kernels:
	.quad	.Lofframp.data.15
	.quad	offramp.image
	.quad	0
	.quad	0
	.quad	0
	.quad	0
	.quad	.Lofframp.data.16
	.long	7
	.long	10
	.long	24
	.long	16
	.short	256
	.short	1
	.byte	0
	.byte	0
	.byte	255
	.byte	0
	.quad	0
	.quad	.Lofframp.data.17
	.quad	0
	.quad	acc_count_odd_10_cpu
	.quad	acc_count_odd_10_cpu_v3
	.quad	0
	.quad	0
	.quad	.Lofframp.data.18
	.long	4
	.long	10
	.long	16
	.long	16
	.short	1
	.short	1
	.byte	255
	.byte	255
	.byte	255
	.byte	0
	.quad	0
	.size	offramp.kernels, 176

	.type	.Lofframp.data,@object
	.section	.rodata.str1.16,"aMS",@progbits,1
	.p2align	4, 0x0
.Lofframp.data:
	.asciz	"#pragma clang diagnostic ignored \"-Weverything\"\n#if defined(OFFRAMP_NVIDIA) || defined(__NV_CL_C_VERSION) || defined(cl_nv_pragma_unroll)\n#define IS_NVIDIA 1\n#else\n#define IS_NVIDIA 0\n#endif\n#ifdef cl_khr_int64_base_atomics\n#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n#endif\n#ifdef cl_khr_int64_extended_atomics\n#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable\n#endif\n\n#define ANY(T) typedef T __attribute__((may_alias)) any_##T;\nANY(uchar) ANY(uchar2) ANY(uchar4) ANY(uchar8) ANY(uchar16)\nANY(ushort) ANY(ushort2) ANY(ushort4) ANY(ushort8)\nANY(uint) ANY(uint2) ANY(uint4) ANY(ulong) ANY(ulong2) ANY(float) ANY(float2) ANY(float4)\n#define MULTIPLY_ADD(T) \\\n  static T multiply_add_##T(T a, T b, T c) { return IS_NVIDIA ? fma(a, b, c) : a * b + c; }\nMULTIPLY_ADD(float)\n#ifdef cl_khr_fp64\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\nANY(double) ANY(double2) MULTIPLY_ADD(double)\n#endif\n#pragma OPENCL FP_CONTRACT OFF\n\n#define gang_barrier() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)\n#define fence_block() mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)\n#if IS_NVIDIA\n#define fence_device() __asm__ volatile(\"membar.gl;\" ::: \"memory\")\n#define fence_host() __asm__ volatile(\"membar.sys;\" ::: \"memory\")\n#define warp_barrier(mask) __asm__ volatile(\"bar.warp.sync %0;\" :: \"r\"(mask) : \"memory\")\n#define STOP() do { __asm__ volatile(\"exit;\" ::: \"memory\"); return; } while (0)\nstatic uint shuffle_xor(int mask, int value, int distance) {\n  uint result;\n  __asm__ volatile(\"shfl.sync.bfly.b32 %0, %1, %2, 31, %3;\"\n               : \"=r\"(result) : \"r\"(value), \"r\"(distance), \"r\"(mask));\n  return result;\n}\n#else\n#define fence_device() fence_block()\n#define fence_host() fence_block()\n#define warp_barrier(mask)\n#define STOP() return\n#define shuffle_xor(mask, value, distance) (value)\n#endif\n\n#ifdef POCL_DEVICE_ADDRESS_BITS\n#define IS_POCL 1\n#else\n#define IS_POCL 0\n#endif\n#define BEGIN_SHARED_BARRIER(condition, cases) \\\n  enum { shares = condition }; volatile local uint stopped; volatile uint resume; \\\n  if (shares) { resume = 0; stopped = 0; gang_barrier(); again: switch (resume) { cases } }\n#define RESUME(n) case n: goto resume##n;\n#define VISIT_SHARED_BARRIER(n) if (shares) { resume = n; goto meet; } gang_barrier(); resume##n:\n#define PASS_SHARED_BARRIER(n) if (shares) { resume = n; goto meet; } resume##n:\n#define END_AT_SHARED_BARRIER() if (shares) { resume = 0; goto meet; } return\n#define STOP_AT_SHARED_BARRIER() if (shares) { stopped = 1; resume = 0; goto meet; } STOP()\n#define SHARED_BARRIER() \\\n  meet: gang_barrier(); if (stopped) resume = 0; gang_barrier(); if (resume) goto again\n\nkernel void acc_count_odd_10(\n    ulong word0,\n    global uchar *buffer1, long offset1,\n    ulong word2,\n    ulong word3,\n    const global uchar *restrict buffer4, long offset4,\n    global uchar *buffer5, long offset5,\n    global uchar *buffer6, long offset6) {\n  local uchar m0[4096] __attribute__((aligned(16)));\n  local uchar m1[128] __attribute__((aligned(16)));\n  local uchar m2[4] __attribute__((aligned(16)));\n  bool v17, v31, v37, v105, v143, v151, v155, v158, v169, v217, v233, v245;\n  bool v257, v270, v282, v294, v306, v318, v329, v331, v348, v351, v362, v372;\n  bool v420, v436, v448, v460, v473, v485, v497, v509, v521, v532, v533, v537;\n  bool v538;\n  global uchar *v1, *v4, *v5, *v6, *v8, *v43, *v44, *v47, *v50, *v66, *v67, *v75;\n  global uchar *v76, *v79, *v82, *v98, *v99, *v109, *v110, *v113, *v116, *v132, *v133, *v145;\n  global uchar *v341, *v353;\n  local uchar *v153, *v154, *v160, *v161, *v165, *v166, *v225, *v226, *v230, *v231, *v344, *v345;\n  local uchar *v358, *v359, *v364, *v365, *v369, *v370, *v428, *v429, *v433, *v434;\n  uint v7, v9, v11, v14, v18, v20, v22, v25, v40, v41, v45, v46_0;\n  uint v46_1, v46_2, v46_3, v48, v49_0, v49_1, v49_2, v49_3, v51, v52_0, v52_1, v52_2;\n  uint v52_3, v53, v54, v55, v56, v59, v62, v68, v69, v72, v73, v77;\n  uint v78_0, v78_1, v78_2, v78_3, v80, v81_0, v81_1, v81_2, v81_3, v83, v84_0, v84_1;\n  uint v84_2, v84_3, v85, v86, v87, v88, v91, v94, v100, v101, v106, v107;\n  uint v111, v112_0, v112_1, v112_2, v112_3, v114, v115_0, v115_1, v115_2, v115_3, v117, v118_0;\n  uint v118_1, v118_2, v118_3, v119, v120, v121, v122, v125, v128, v134, v135, v146;\n  uint v147, v157, v157_in, v164, v170, v171, v172, v175, v176, v181, v182, v185;\n  uint v186, v191, v192, v195, v196, v201, v202, v205, v206, v211, v212, v214;\n  uint v215, v216, v223, v227, v228, v235, v236, v239, v240, v247, v248, v251;\n  uint v252, v258, v259, v262, v263, v268, v269, v272, v273, v276, v277, v284;\n  uint v285, v288, v289, v296, v297, v300, v301, v308, v309, v312, v313, v319;\n  uint v320, v323, v324, v332, v335, v342, v343, v346, v361, v361_in, v368, v373;\n  uint v374, v375, v378, v379, v384, v385, v388, v389, v394, v395, v398, v399;\n  uint v404, v405, v408, v409, v414, v415, v417, v418, v419, v426, v430, v431;\n  uint v438, v439, v442, v443, v450, v451, v454, v455, v461, v462, v465, v466;\n  uint v471, v472, v475, v476, v479, v480, v487, v488, v491, v492, v499, v500;\n  uint v503, v504, v511, v512, v515, v516, v522, v523, v526, v527;\n  ulong v0, v2, v3, v10, v12, v13, v15, v16, v19, v21, v23, v24;\n  ulong v26, v27, v28, v29, v30, v32, v33, v34, v34_in, v35, v35_in, v36;\n  ulong v38, v38_in, v39, v39_in, v42, v57, v58, v60, v61, v63, v64, v65;\n  ulong v70, v71, v74, v89, v90, v92, v93, v95, v96, v97, v102, v103;\n  ulong v104, v108, v123, v124, v126, v127, v129, v130, v131, v136, v137, v138;\n  ulong v139, v140, v141, v141_in, v142, v142_in, v144, v148, v149, v150, v152, v156;\n  ulong v156_in, v159, v162, v163, v167, v168, v168_in, v173, v174, v177, v178, v179;\n  ulong v180, v183, v184, v187, v188, v189, v190, v193, v194, v197, v198, v199;\n  ulong v200, v203, v204, v207, v208, v209, v210, v213, v218, v219, v220, v221;\n  ulong v222, v224, v229, v232, v234, v234_in, v237, v238, v241, v242, v243, v244;\n  ulong v246, v246_in, v249, v250, v253, v254, v255, v256, v260, v261, v264, v265;\n  ulong v266, v267, v271, v271_in, v274, v275, v278, v279, v280, v281, v283, v283_in;\n  ulong v286, v287, v290, v291, v292, v293, v295, v295_in, v298, v299, v302, v303;\n  ulong v304, v305, v307, v307_in, v310, v311, v314, v315, v316, v317, v321, v322;\n  ulong v325, v326, v327, v328, v330, v330_in, v333, v334, v336, v337, v338, v339;\n  ulong v340, v347, v349, v349_in, v350, v350_in, v352, v354, v355, v356, v357, v360;\n  ulong v360_in, v363, v366, v367, v371, v376, v377, v380, v381, v382, v383, v386;\n  ulong v387, v390, v391, v392, v393, v396, v397, v400, v401, v402, v403, v406;\n  ulong v407, v410, v411, v412, v413, v416, v421, v422, v423, v424, v425, v427;\n  ulong v432, v435, v437, v437_in, v440, v441, v444, v445, v446, v447, v449, v449_in;\n  ulong v452, v453, v456, v457, v458, v459, v463, v464, v467, v468, v469, v470;\n  ulong v474, v474_in, v477, v478, v481, v482, v483, v484, v486, v486_in, v489, v490;\n  ulong v493, v494, v495, v496, v498, v498_in, v501, v502, v505, v506, v507, v508;\n  ulong v510, v510_in, v513, v514, v517, v518, v519, v520, v524, v525, v528, v529;\n  ulong v530, v531, v534, v534_in, v535, v536;\n  v0 = word0;\n  v1 = (global uchar *)buffer1 + offset1;\n  v2 = word2;\n  v3 = word3;\n  v4 = (global uchar *)buffer4 + offset4;\n  v5 = (global uchar *)buffer5 + offset5;\n  v6 = (global uchar *)buffer6 + offset6;\n  BEGIN_SHARED_BARRIER(IS_POCL, RESUME(1) RESUME(2) RESUME(3) RESUME(4) RESUME(5) RESUME(6) RESUME(7) RESUME(8) RESUME(9) RESUME(10));\n  v7 = (uint)v0;\n  v8 = v5 + 256L;\n  v9 = get_num_groups((int)0U);\n  v10 = (ulong)v9;\n  v11 = get_num_groups((int)1U);\n  v12 = (ulong)v11;\n  v13 = v10 * v12;\n  v14 = get_num_groups((int)2U);\n  v15 = (ulong)v14;\n  v16 = v13 * v15;\n  v17 = (int)v7 > (int)0U;\n  v18 = v17 ? v7 : 0U;\n  v19 = (ulong)v18;\n  v20 = get_local_size(0);\n  v21 = (ulong)v20;\n  v22 = get_group_id((int)0U);\n  v23 = (ulong)v22;\n  v24 = v23 * v21;\n  v25 = get_local_id(0);\n  v26 = (ulong)v25;\n  v27 = v24 + v26;\n  v28 = v10 * v21;\n  v29 = (ulong)((ulong)v4);\n  v30 = v29 & 15UL;\n  v31 = v30 == 0UL;\n  v32 = v19 >> 2UL;\n  v33 = v31 ? v32 : 0UL;\n  v34_in = 0UL; v35_in = v27;\n  b1:;\n#pragma unroll 1\n  for (;;) {\n    v34 = v34_in;\n    v35 = v35_in;\n    v36 = v35 + v28;\n    v37 = v36 < v33;\n    if (!v37) { v38_in = v34; v39_in = v35; goto b2; }\n    b74:;\n    v40 = (uint)v35;\n    v41 = v40 << 2U;\n    v42 = (ulong)v41;\n    v43 = v4 + (long)((ulong)v42) * 4;\n    v44 = v43;\n    v45 = *(global any_uint *)v44;\n    v46_0 = v45;\n    v46_1 = 0U;\n    v46_2 = 0U;\n    v46_3 = 0U;\n    v47 = v43 + 4L;\n    v48 = *(global any_uint *)v47;\n    v49_0 = v46_0;\n    v49_1 = v48;\n    v49_2 = v46_2;\n    v49_3 = v46_3;\n    v50 = v43 + 8L;\n    v51 = *(global any_uint *)v50;\n    v52_0 = v49_0;\n    v52_1 = v49_1;\n    v52_2 = v51;\n    v52_3 = v49_3;\n    v53 = v52_0;\n    v54 = v52_1;\n    v55 = v52_2;\n    v56 = (int)v53 % (int)2U;\n    v57 = (ulong)(int)v56;\n    v58 = (long)v34 + (long)v57;\n    v59 = (int)v54 % (int)2U;\n    v60 = (ulong)(int)v59;\n    v61 = (long)v58 + (long)v60;\n    v62 = (int)v55 % (int)2U;\n    v63 = (ulong)(int)v62;\n    v64 = (long)v61 + (long)v63;\n    v65 = (ulong)(int)v41;\n    v66 = v4 + (long)((ulong)v65) * 4;\n    v67 = v66 + 12L;\n    v68 = *(global any_uint *)v67;\n    v69 = (int)v68 % (int)2U;\n    v70 = (ulong)(int)v69;\n    v71 = (long)v64 + (long)v70;\n    v72 = (uint)v36;\n    v73 = v72 << 2U;\n    v74 = (ulong)v73;\n    v75 = v4 + (long)((ulong)v74) * 4;\n    v76 = v75;\n    v77 = *(global any_uint *)v76;\n    v78_0 = v77;\n    v78_1 = 0U;\n    v78_2 = 0U;\n    v78_3 = 0U;\n    v79 = v75 + 4L;\n    v80 = *(global any_uint *)v79;\n    v81_0 = v78_0;\n    v81_1 = v80;\n    v81_2 = v78_2;\n    v81_3 = v78_3;\n    v82 = v75 + 8L;\n    v83 = *(global any_uint *)v82;\n    v84_0 = v81_0;\n    v84_1 = v81_1;\n    v84_2 = v83;\n    v84_3 = v81_3;\n    v85 = v84_0;\n    v86 = v84_1;\n    v87 = v84_2;\n    v88 = (int)v85 % (int)2U;\n    v89 = (ulong)(int)v88;\n    v90 = (long)v71 + (long)v89;\n    v91 = (int)v86 % (int)2U;\n    v92 = (ulong)(int)v91;\n    v93 = (long)v90 + (long)v92;\n    v94 = (int)v87 % (int)2U;\n    v95 = (ulong)(int)v94;\n    v96 = (long)v93 + (long)v95;\n    v97 = (ulong)(int)v73;\n    v98 = v4 + (long)((ulong)v97) * 4;\n    v99 = v98 + 12L;\n    v100 = *(global any_uint *)v99;\n    v101 = (int)v100 % (int)2U;\n    v102 = (ulong)(int)v101;\n    v103 = (long)v96 + (long)v102;\n    v104 = v36 + v28;\n    v34_in = v103; v35_in = v104;\n  }\n  b2:;\n#pragma unroll 1\n  for (;;) {\n    v38 = v38_in;\n    v39 = v39_in;\n    v105 = v39 < v33;\n    if (!v105) { goto b3; }\n    b73:;\n    v106 = (uint)v39;\n    v107 = v106 << 2U;\n    v108 = (ulong)v107;\n    v109 = v4 + (long)((ulong)v108) * 4;\n    v110 = v109;\n    v111 = *(global any_uint *)v110;\n    v112_0 = v111;\n    v112_1 = 0U;\n    v112_2 = 0U;\n    v112_3 = 0U;\n    v113 = v109 + 4L;\n    v114 = *(global any_uint *)v113;\n    v115_0 = v112_0;\n    v115_1 = v114;\n    v115_2 = v112_2;\n    v115_3 = v112_3;\n    v116 = v109 + 8L;\n    v117 = *(global any_uint *)v116;\n    v118_0 = v115_0;\n    v118_1 = v115_1;\n    v118_2 = v117;\n    v118_3 = v115_3;\n    v119 = v118_0;\n    v120 = v118_1;\n    v121 = v118_2;\n    v122 = (int)v119 % (int)2U;\n    v123 = (ulong)(int)v122;\n    v124 = (long)v38 + (long)v123;\n    v125 = (int)v120 % (int)2U;\n    v126 = (ulong)(int)v125;\n    v127 = (long)v124 + (long)v126;\n    v128 = (int)v121 % (int)2U;\n    v129 = (ulong)(int)v128;\n    v130 = (long)v127 + (long)v129;\n    v131 = (ulong)(int)v107;\n    v132 = v4 + (long)((ulong)v131) * 4;\n    v133 = v132 + 12L;\n    v134 = *(global any_uint *)v133;\n    v135 = (int)v134 % (int)2U;\n    v136 = (ulong)(int)v135;\n    v137 = (long)v130 + (long)v136;\n    v138 = v39 + v28;\n    v38_in = v137; v39_in = v138;\n  }\n  b3:;\n  v139 = (long)v33 * 4;\n  v140 = v27 + v139;\n  v141_in = v38; v142_in = v140;\n  b4:;\n#pragma unroll 1\n  for (;;) {\n    v141 = v141_in;\n    v142 = v142_in;\n    v143 = v142 < v19;\n    if (!v143) { goto b5; }\n    b72:;\n    v144 = v142 & 0xFFFFFFFFUL;\n    v145 = v4 + (long)((ulong)v144) * 4;\n    v146 = *(global any_uint *)v145;\n    v147 = (int)v146 % (int)2U;\n    v148 = (ulong)(int)v147;\n    v149 = (long)v141 + (long)v148;\n    v150 = v142 + v28;\n    v141_in = v149; v142_in = v150;\n  }\n  b5:;\n  v151 = IS_NVIDIA;\n  if (v151) { goto b11; }\n  b6:;\n  v152 = (ulong)(int)v25;\n  v153 = m0;\n  v154 = v153 + (long)((ulong)v152) * 16;\n  *(local any_ulong *)v154 = v141;\n  VISIT_SHARED_BARRIER(1);\n  v155 = v25 == 0U;\n  if (!v155) { goto b9; }\n  v156_in = v141; v157_in = 1U;\n  b7:;\n  for (;;) {\n    v156 = v156_in;\n    v157 = v157_in;\n    v158 = v157 < v20;\n    if (!v158) { goto b8; }\n    b10:;\n    v159 = (ulong)(int)v157;\n    v160 = m0;\n    v161 = v160 + (long)((ulong)v159) * 16;\n    v162 = *(local any_ulong *)v161;\n    v163 = v156 + v162;\n    v164 = v157 + 1U;\n    v156_in = v163; v157_in = v164;\n  }\n  b8:;\n  v165 = m0;\n  *(local any_ulong *)v165 = v156;\n  b9:;\n  VISIT_SHARED_BARRIER(2);\n  v166 = m0;\n  v167 = *(local any_ulong *)v166;\n  VISIT_SHARED_BARRIER(3);\n  v168_in = v167; goto b30;\n  b11:;\n  v169 = v20 < 33U;\n  if (v169) { goto b20; }\n  b12:;\n  v170 = v20 >> 5U;\n  v171 = (uint)v141;\n  v172 = shuffle_xor((int)0xFFFFFFFFU, (int)v171, (int)1U);\n  v173 = (ulong)v172;\n  v174 = v141 >> 32UL;\n  v175 = (uint)v174;\n  v176 = shuffle_xor((int)0xFFFFFFFFU, (int)v175, (int)1U);\n  v177 = (ulong)v176;\n  v178 = v177 << 32UL;\n  v179 = (long)v178 + (long)v173;\n  v180 = v141 + v179;\n  v181 = (uint)v180;\n  v182 = shuffle_xor((int)0xFFFFFFFFU, (int)v181, (int)2U);\n  v183 = (ulong)v182;\n  v184 = v180 >> 32UL;\n  v185 = (uint)v184;\n  v186 = shuffle_xor((int)0xFFFFFFFFU, (int)v185, (int)2U);\n  v187 = (ulong)v186;\n  v188 = v187 << 32UL;\n  v189 = (long)v188 + (long)v183;\n  v190 = v180 + v189;\n  v191 = (uint)v190;\n  v192 = shuffle_xor((int)0xFFFFFFFFU, (int)v191, (int)4U);\n  v193 = (ulong)v192;\n  v194 = v190 >> 32UL;\n  v195 = (uint)v194;\n  v196 = shuffle_xor((int)0xFFFFFFFFU, (int)v195, (int)4U);\n  v197 = (ulong)v196;\n  v198 = v197 << 32UL;\n  v199 = (long)v198 + (long)v193;\n  v200 = v190 + v199;\n  v201 = (uint)v200;\n  v202 = shuffle_xor((int)0xFFFFFFFFU, (int)v201, (int)8U);\n  v203 = (ulong)v202;\n  v204 = v200 >> 32UL;\n  v205 = (uint)v204;\n  v206 = shuffle_xor((int)0xFFFFFFFFU, (int)v205, (int)8U);\n  v207 = (ulong)v206;\n  v208 = v207 << 32UL;\n  v209 = (long)v208 + (long)v203;\n  v210 = v200 + v209;\n  v211 = (uint)v210;\n  v212 = shuffle_xor((int)0xFFFFFFFFU, (int)v211, (int)16U);\n  v213 = v210 >> 32UL;\n  v214 = (uint)v213;\n  v215 = shuffle_xor((int)0xFFFFFFFFU, (int)v214, (int)16U);\n  v216 = v25 & 31U;\n  v217 = v216 == 0U;\n  if (!v217) { goto b14; }\n  b13:;\n  v218 = (ulong)v215;\n  v219 = v218 << 32UL;\n  v220 = (ulong)v212;\n  v221 = (long)v219 + (long)v220;\n  v222 = v210 + v221;\n  v223 = v25 >> 5U;\n  v224 = (ulong)v223;\n  v225 = m1;\n  v226 = v225 + (long)((ulong)v224) * 16;\n  *(local any_ulong *)v226 = v222;\n  b14:;\n  gang_barrier();\n  v227 = (int)v170 + (int)0xFFFFFFFFU;\n  v228 = v25 & v227;\n  v229 = (ulong)(int)v228;\n  v230 = m1;\n  v231 = v230 + (long)((ulong)v229) * 16;\n  v232 = *(local any_ulong *)v231;\n  gang_barrier();\n  v233 = v20 > 63U;\n  if (!v233) { v234_in = v232; goto b16; }\n  b15:;\n  v235 = (uint)v232;\n  v236 = shuffle_xor((int)0xFFFFFFFFU, (int)v235, (int)1U);\n  v237 = (ulong)v236;\n  v238 = v232 >> 32UL;\n  v239 = (uint)v238;\n  v240 = shuffle_xor((int)0xFFFFFFFFU, (int)v239, (int)1U);\n  v241 = (ulong)v240;\n  v242 = v241 << 32UL;\n  v243 = (long)v242 + (long)v237;\n  v244 = v232 + v243;\n  v234_in = v244;\n  b16:;\n  v234 = v234_in;\n  v245 = v20 > 95U;\n  if (!v245) { v246_in = v234; goto b18; }\n  b17:;\n  v247 = (uint)v234;\n  v248 = shuffle_xor((int)0xFFFFFFFFU, (int)v247, (int)2U);\n  v249 = (ulong)v248;\n  v250 = v234 >> 32UL;\n  v251 = (uint)v250;\n  v252 = shuffle_xor((int)0xFFFFFFFFU, (int)v251, (int)2U);\n  v253 = (ulong)v252;\n  v254 = v253 << 32UL;\n  v255 = (long)v254 + (long)v249;\n  v256 = v234 + v255;\n  v246_in = v256;\n  b18:;\n  v246 = v246_in;\n  v257 = v20 > 159U;\n  if (!v257) { v168_in = v246; goto b30; }\n  b19:;\n  v258 = (uint)v246;\n  v259 = shuffle_xor((int)0xFFFFFFFFU, (int)v258, (int)4U);\n  v260 = (ulong)v259;\n  v261 = v246 >> 32UL;\n  v262 = (uint)v261;\n  v263 = shuffle_xor((int)0xFFFFFFFFU, (int)v262, (int)4U);\n  v264 = (ulong)v263;\n  v265 = v264 << 32UL;\n  v266 = (long)v265 + (long)v260;\n  v267 = v246 + v266;\n  v168_in = v267; goto b30;\n  b20:;\n  v268 = (int)32U - (int)v20;\n  v269 = 0xFFFFFFFFU >> v268;\n  v270 = v20 > 1U;\n  if (!v270) { v271_in = v141; goto b22; }\n  b21:;\n  v272 = (uint)v141;\n  v273 = shuffle_xor((int)v269, (int)v272, (int)1U);\n  v274 = (ulong)v273;\n  v275 = v141 >> 32UL;\n  v276 = (uint)v275;\n  v277 = shuffle_xor((int)v269, (int)v276, (int)1U);\n  v278 = (ulong)v277;\n  v279 = v278 << 32UL;\n  v280 = (long)v279 + (long)v274;\n  v281 = v141 + v280;\n  v271_in = v281;\n  b22:;\n  v271 = v271_in;\n  v282 = v20 > 2U;\n  if (!v282) { v283_in = v271; goto b24; }\n  b23:;\n  v284 = (uint)v271;\n  v285 = shuffle_xor((int)v269, (int)v284, (int)2U);\n  v286 = (ulong)v285;\n  v287 = v271 >> 32UL;\n  v288 = (uint)v287;\n  v289 = shuffle_xor((int)v269, (int)v288, (int)2U);\n  v290 = (ulong)v289;\n  v291 = v290 << 32UL;\n  v292 = (long)v291 + (long)v286;\n  v293 = v271 + v292;\n  v283_in = v293;\n  b24:;\n  v283 = v283_in;\n  v294 = v20 > 4U;\n  if (!v294) { v295_in = v283; goto b26; }\n  b25:;\n  v296 = (uint)v283;\n  v297 = shuffle_xor((int)v269, (int)v296, (int)4U);\n  v298 = (ulong)v297;\n  v299 = v283 >> 32UL;\n  v300 = (uint)v299;\n  v301 = shuffle_xor((int)v269, (int)v300, (int)4U);\n  v302 = (ulong)v301;\n  v303 = v302 << 32UL;\n  v304 = (long)v303 + (long)v298;\n  v305 = v283 + v304;\n  v295_in = v305;\n  b26:;\n  v295 = v295_in;\n  v306 = v20 > 8U;\n  if (!v306) { v307_in = v295; goto b28; }\n  b27:;\n  v308 = (uint)v295;\n  v309 = shuffle_xor((int)v269, (int)v308, (int)8U);\n  v310 = (ulong)v309;\n  v311 = v295 >> 32UL;\n  v312 = (uint)v311;\n  v313 = shuffle_xor((int)v269, (int)v312, (int)8U);\n  v314 = (ulong)v313;\n  v315 = v314 << 32UL;\n  v316 = (long)v315 + (long)v310;\n  v317 = v295 + v316;\n  v307_in = v317;\n  b28:;\n  v307 = v307_in;\n  v318 = v20 > 16U;\n  if (!v318) { v168_in = v307; goto b30; }\n  b29:;\n  v319 = (uint)v307;\n  v320 = shuffle_xor((int)v269, (int)v319, (int)16U);\n  v321 = (ulong)v320;\n  v322 = v307 >> 32UL;\n  v323 = (uint)v322;\n  v324 = shuffle_xor((int)v269, (int)v323, (int)16U);\n  v325 = (ulong)v324;\n  v326 = v325 << 32UL;\n  v327 = (long)v326 + (long)v321;\n  v328 = v307 + v327;\n  v168_in = v328;\n  b30:;\n  v168 = v168_in;\n  v329 = v16 == 1UL;\n  if (v329) { v330_in = v168; goto b64; }\n  b31:;\n  VISIT_SHARED_BARRIER(4);\n  v331 = v25 == 0U;\n  if (!v331) { goto b33; }\n  b32:;\n  v332 = get_group_id((int)2U);\n  v333 = (ulong)v332;\n  v334 = v333 * v12;\n  v335 = get_group_id((int)1U);\n  v336 = (ulong)v335;\n  v337 = v334 + v336;\n  v338 = v337 * v10;\n  v339 = v338 + v23;\n  v340 = v339 << 4UL;\n  v341 = v8 + (long)((ulong)v340) * 1;\n  *(global any_ulong *)v341 = v168;\n  fence_device();\n  v342 = atomic_add((volatile global uint *)v5, (uint)1U);\n  fence_device();\n  v343 = v342 + 1U;\n  v344 = m2;\n  *(local any_uint *)v344 = v343;\n  b33:;\n  VISIT_SHARED_BARRIER(5);\n  v345 = m2;\n  v346 = *(local any_uint *)v345;\n  v347 = (ulong)v346;\n  v348 = v16 == v347;\n  if (!v348) { goto b71; }\n  b34:;\n  if (!v331) { goto b36; }\n  b35:;\n  *(global any_uint *)v5 = 0U;\n  b36:;\n  v349_in = v26; v350_in = 0UL;\n  b37:;\n  for (;;) {\n    v349 = v349_in;\n    v350 = v350_in;\n    v351 = v349 < v16;\n    if (!v351) { goto b38; }\n    b63:;\n    v352 = v349 << 4UL;\n    v353 = v8 + (long)((ulong)v352) * 1;\n    v354 = *(volatile global any_ulong *)v353;\n    v355 = v350 + v354;\n    v356 = v349 + v21;\n    v349_in = v356; v350_in = v355;\n  }\n  b38:;\n  if (v151) { goto b44; }\n  b39:;\n  v357 = (ulong)(int)v25;\n  v358 = m0;\n  v359 = v358 + (long)((ulong)v357) * 16;\n  *(local any_ulong *)v359 = v350;\n  VISIT_SHARED_BARRIER(6);\n  if (!v331) { goto b42; }\n  v360_in = v350; v361_in = 1U;\n  b40:;\n  for (;;) {\n    v360 = v360_in;\n    v361 = v361_in;\n    v362 = v361 < v20;\n    if (!v362) { goto b41; }\n    b43:;\n    v363 = (ulong)(int)v361;\n    v364 = m0;\n    v365 = v364 + (long)((ulong)v363) * 16;\n    v366 = *(local any_ulong *)v365;\n    v367 = v360 + v366;\n    v368 = v361 + 1U;\n    v360_in = v367; v361_in = v368;\n  }\n  b41:;\n  v369 = m0;\n  *(local any_ulong *)v369 = v360;\n  b42:;\n  VISIT_SHARED_BARRIER(7);\n  v370 = m0;\n  v371 = *(local any_ulong *)v370;\n  VISIT_SHARED_BARRIER(8);\n  v330_in = v371; goto b64;\n  b44:;\n  v372 = v20 < 33U;\n  if (v372) { goto b53; }\n  b45:;\n  v373 = v20 >> 5U;\n  v374 = (uint)v350;\n  v375 = shuffle_xor((int)0xFFFFFFFFU, (int)v374, (int)1U);\n  v376 = (ulong)v375;\n  v377 = v350 >> 32UL;\n  v378 = (uint)v377;\n  v379 = shuffle_xor((int)0xFFFFFFFFU, (int)v378, (int)1U);\n  v380 = (ulong)v379;\n  v381 = v380 << 32UL;\n  v382 = (long)v381 + (long)v376;\n  v383 = v350 + v382;\n  v384 = (uint)v383;\n  v385 = shuffle_xor((int)0xFFFFFFFFU, (int)v384, (int)2U);\n  v386 = (ulong)v385;\n  v387 = v383 >> 32UL;\n  v388 = (uint)v387;\n  v389 = shuffle_xor((int)0xFFFFFFFFU, (int)v388, (int)2U);\n  v390 = (ulong)v389;\n  v391 = v390 << 32UL;\n  v392 = (long)v391 + (long)v386;\n  v393 = v383 + v392;\n  v394 = (uint)v393;\n  v395 = shuffle_xor((int)0xFFFFFFFFU, (int)v394, (int)4U);\n  v396 = (ulong)v395;\n  v397 = v393 >> 32UL;\n  v398 = (uint)v397;\n  v399 = shuffle_xor((int)0xFFFFFFFFU, (int)v398, (int)4U);\n  v400 = (ulong)v399;\n  v401 = v400 << 32UL;\n  v402 = (long)v401 + (long)v396;\n  v403 = v393 + v402;\n  v404 = (uint)v403;\n  v405 = shuffle_xor((int)0xFFFFFFFFU, (int)v404, (int)8U);\n  v406 = (ulong)v405;\n  v407 = v403 >> 32UL;\n  v408 = (uint)v407;\n  v409 = shuffle_xor((int)0xFFFFFFFFU, (int)v408, (int)8U);\n  v410 = (ulong)v409;\n  v411 = v410 << 32UL;\n  v412 = (long)v411 + (long)v406;\n  v413 = v403 + v412;\n  v414 = (uint)v413;\n  v415 = shuffle_xor((int)0xFFFFFFFFU, (int)v414, (int)16U);\n  v416 = v413 >> 32UL;\n  v417 = (uint)v416;\n  v418 = shuffle_xor((int)0xFFFFFFFFU, (int)v417, (int)16U);\n  v419 = v25 & 31U;\n  v420 = v419 == 0U;\n  if (!v420) { goto b47; }\n  b46:;\n  v421 = (ulong)v418;\n  v422 = v421 << 32UL;\n  v423 = (ulong)v415;\n  v424 = (long)v422 + (long)v423;\n  v425 = v413 + v424;\n  v426 = v25 >> 5U;\n  v427 = (ulong)v426;\n  v428 = m1;\n  v429 = v428 + (long)((ulong)v427) * 16;\n  *(local any_ulong *)v429 = v425;\n  b47:;\n  gang_barrier();\n  v430 = (int)v373 + (int)0xFFFFFFFFU;\n  v431 = v25 & v430;\n  v432 = (ulong)(int)v431;\n  v433 = m1;\n  v434 = v433 + (long)((ulong)v432) * 16;\n  v435 = *(local any_ulong *)v434;\n  gang_barrier();\n  v436 = v20 > 63U;\n  if (!v436) { v437_in = v435; goto b49; }\n  b48:;\n  v438 = (uint)v435;\n  v439 = shuffle_xor((int)0xFFFFFFFFU, (int)v438, (int)1U);\n  v440 = (ulong)v439;\n  v441 = v435 >> 32UL;\n  v442 = (uint)v441;\n  v443 = shuffle_xor((int)0xFFFFFFFFU, (int)v442, (int)1U);\n  v444 = (ulong)v443;\n  v445 = v444 << 32UL;\n  v446 = (long)v445 + (long)v440;\n  v447 = v435 + v446;\n  v437_in = v447;\n  b49:;\n  v437 = v437_in;\n  v448 = v20 > 95U;\n  if (!v448) { v449_in = v437; goto b51; }\n  b50:;\n  v450 = (uint)v437;\n  v451 = shuffle_xor((int)0xFFFFFFFFU, (int)v450, (int)2U);\n  v452 = (ulong)v451;\n  v453 = v437 >> 32UL;\n  v454 = (uint)v453;\n  v455 = shuffle_xor((int)0xFFFFFFFFU, (int)v454, (int)2U);\n  v456 = (ulong)v455;\n  v457 = v456 << 32UL;\n  v458 = (long)v457 + (long)v452;\n  v459 = v437 + v458;\n  v449_in = v459;\n  b51:;\n  v449 = v449_in;\n  v460 = v20 > 159U;\n  if (!v460) { v330_in = v449; goto b64; }\n  b52:;\n  v461 = (uint)v449;\n  v462 = shuffle_xor((int)0xFFFFFFFFU, (int)v461, (int)4U);\n  v463 = (ulong)v462;\n  v464 = v449 >> 32UL;\n  v465 = (uint)v464;\n  v466 = shuffle_xor((int)0xFFFFFFFFU, (int)v465, (int)4U);\n  v467 = (ulong)v466;\n  v468 = v467 << 32UL;\n  v469 = (long)v468 + (long)v463;\n  v470 = v449 + v469;\n  v330_in = v470; goto b64;\n  b53:;\n  v471 = (int)32U - (int)v20;\n  v472 = 0xFFFFFFFFU >> v471;\n  v473 = v20 > 1U;\n  if (!v473) { v474_in = v350; goto b55; }\n  b54:;\n  v475 = (uint)v350;\n  v476 = shuffle_xor((int)v472, (int)v475, (int)1U);\n  v477 = (ulong)v476;\n  v478 = v350 >> 32UL;\n  v479 = (uint)v478;\n  v480 = shuffle_xor((int)v472, (int)v479, (int)1U);\n  v481 = (ulong)v480;\n  v482 = v481 << 32UL;\n  v483 = (long)v482 + (long)v477;\n  v484 = v350 + v483;\n  v474_in = v484;\n  b55:;\n  v474 = v474_in;\n  v485 = v20 > 2U;\n  if (!v485) { v486_in = v474; goto b57; }\n  b56:;\n  v487 = (uint)v474;\n  v488 = shuffle_xor((int)v472, (int)v487, (int)2U);\n  v489 = (ulong)v488;\n  v490 = v474 >> 32UL;\n  v491 = (uint)v490;\n  v492 = shuffle_xor((int)v472, (int)v491, (int)2U);\n  v493 = (ulong)v492;\n  v494 = v493 << 32UL;\n  v495 = (long)v494 + (long)v489;\n  v496 = v474 + v495;\n  v486_in = v496;\n  b57:;\n  v486 = v486_in;\n  v497 = v20 > 4U;\n  if (!v497) { v498_in = v486; goto b59; }\n  b58:;\n  v499 = (uint)v486;\n  v500 = shuffle_xor((int)v472, (int)v499, (int)4U);\n  v501 = (ulong)v500;\n  v502 = v486 >> 32UL;\n  v503 = (uint)v502;\n  v504 = shuffle_xor((int)v472, (int)v503, (int)4U);\n  v505 = (ulong)v504;\n  v506 = v505 << 32UL;\n  v507 = (long)v506 + (long)v501;\n  v508 = v486 + v507;\n  v498_in = v508;\n  b59:;\n  v498 = v498_in;\n  v509 = v20 > 8U;\n  if (!v509) { v510_in = v498; goto b61; }\n  b60:;\n  v511 = (uint)v498;\n  v512 = shuffle_xor((int)v472, (int)v511, (int)8U);\n  v513 = (ulong)v512;\n  v514 = v498 >> 32UL;\n  v515 = (uint)v514;\n  v516 = shuffle_xor((int)v472, (int)v515, (int)8U);\n  v517 = (ulong)v516;\n  v518 = v517 << 32UL;\n  v519 = (long)v518 + (long)v513;\n  v520 = v498 + v519;\n  v510_in = v520;\n  b61:;\n  v510 = v510_in;\n  v521 = v20 > 16U;\n  if (!v521) { v330_in = v510; goto b64; }\n  b62:;\n  v522 = (uint)v510;\n  v523 = shuffle_xor((int)v472, (int)v522, (int)16U);\n  v524 = (ulong)v523;\n  v525 = v510 >> 32UL;\n  v526 = (uint)v525;\n  v527 = shuffle_xor((int)v472, (int)v526, (int)16U);\n  v528 = (ulong)v527;\n  v529 = v528 << 32UL;\n  v530 = (long)v529 + (long)v524;\n  v531 = v510 + v530;\n  v330_in = v531;\n  b64:;\n  v330 = v330_in;\n  VISIT_SHARED_BARRIER(9);\n  v532 = v25 == 0U;\n  if (!v532) { goto b68; }\n  b65:;\n  v533 = v2 == 0UL;\n  if (v533) { v534_in = v3; goto b67; }\n  b66:;\n  v535 = *(global any_ulong *)v1;\n  v534_in = v535;\n  b67:;\n  v534 = v534_in;\n  v536 = v534 + v330;\n  *(global any_ulong *)v1 = v536;\n  b68:;\n  VISIT_SHARED_BARRIER(10);\n  v537 = v6 != ((global uchar *)0);\n  v538 = (uint)v151 & (uint)v537;\n  if (!v538) { goto b71; }\n  b69:;\n  gang_barrier();\n  if (!v532) { goto b71; }\n  b70:;\n  fence_host();\n  *(volatile global any_uint *)v6 = 1U;\n  b71:;\n  END_AT_SHARED_BARRIER();\n  SHARED_BARRIER();\n}\n"
	.size	.Lofframp.data, 26341

	.type	offramp.image,@object
	.data
	.p2align	4, 0x0
offramp.image:
	.long	1
	.long	0
	.quad	.Lofframp.data.21
	.quad	.Lofframp.data
	.quad	0
	.quad	0
	.quad	0
	.size	offramp.image, 48

	.section	.fini_array.101,"aw",@fini_array
	.p2align	3, 0x0
	.quad	offramp.undeclare
	.quad	offramp.unregister_image
	.type	.Lofframp.data.15,@object
	.section	.rodata.str1.16,"aMS",@progbits,1
	.p2align	4, 0x0
.Lofframp.data.15:
	.asciz	"acc_count_odd_10"
	.size	.Lofframp.data.15, 17

	.type	.Lofframp.data.16,@object
	.section	.rodata,"a",@progbits
	.p2align	4, 0x0
.Lofframp.data.16:
	.zero	8
	.long	1
	.long	1
	.long	0
	.long	2
	.long	0
	.long	3
	.long	1
	.long	2
	.long	4
	.long	0
	.long	7
	.long	0
	.size	.Lofframp.data.16, 56

	.type	.Lofframp.data.17,@object
	.section	.rodata.str1.16,"aMS",@progbits,1
	.p2align	4, 0x0
.Lofframp.data.17:
	.asciz	"acc_count_odd_10_cpu"
	.size	.Lofframp.data.17, 21

	.type	.Lofframp.data.18,@object
	.section	.rodata.cst32,"aM",@progbits,32
	.p2align	4, 0x0
.Lofframp.data.18:
	.zero	8
	.long	1
	.long	1
	.long	1
	.long	2
	.long	4
	.long	0
	.size	.Lofframp.data.18, 32

	.type	.Lofframp.data.19,@object
	.section	.rodata,"a",@progbits
.Lofframp.data.19:
	.ascii	"\000\007\001"
	.size	.Lofframp.data.19, 3

	.type	.Lofframp.data.20,@object
.Lofframp.data.20:
	.ascii	"\000\000\001"
	.size	.Lofframp.data.20, 3

	.type	.Lofframp.data.21,@object
	.section	.rodata.str1.16,"aMS",@progbits,1
	.p2align	4, 0x0
.Lofframp.data.21:
	.asciz	"//\n// Generated by LLVM NVPTX Back-End\n//\n\n.version 7.8\n.target sm_75\n.address_size 64\n\n\t// .globl\tacc_count_odd_10\n// shared_$_0 has been demoted\n// shared_$_5 has been demoted\n\n.visible .entry acc_count_odd_10(\n\t.param .u64 acc_count_odd_10_param_0,\n\t.param .u64 .ptr .align 1 acc_count_odd_10_param_1,\n\t.param .u64 acc_count_odd_10_param_2,\n\t.param .u64 acc_count_odd_10_param_3,\n\t.param .u64 .ptr .align 1 acc_count_odd_10_param_4,\n\t.param .u64 .ptr .align 1 acc_count_odd_10_param_5,\n\t.param .u64 .ptr .align 1 acc_count_odd_10_param_6\n)\n.maxntid 256\n{\n//@sm_90 griddepcontrol.launch_dependents;\n//@sm_90 griddepcontrol.wait;\n//@sm_90 { .reg .b64 now; .reg .pred never; mov.u64 now, %clock64; setp.eq.s64 never, now, -1;\n//@sm_90   @never exit; }\n\t.reg .pred \t%p<35>;\n\t.reg .b32 \t%r<213>;\n\t.reg .b64 \t%rd<215>;\n\t// demoted variable\n\t.shared .align 16 .u32 shared_$_0;\n\t// demoted variable\n\t.shared .align 16 .b8 shared_$_5[128];\n\tld.param.b32 \t%r12, [acc_count_odd_10_param_0];\n\tld.param.b64 \t%rd24, [acc_count_odd_10_param_5];\n\tcvta.to.global.u64 \t%rd1, %rd24;\n\tld.param.b64 \t%rd25, [acc_count_odd_10_param_1];\n\tld.param.b64 \t%rd26, [acc_count_odd_10_param_4];\n\tcvta.to.global.u64 \t%rd2, %rd26;\n\tcvta.to.global.u64 \t%rd3, %rd25;\n\tld.param.b64 \t%rd27, [acc_count_odd_10_param_6];\n\tcvta.to.global.u64 \t%rd4, %rd27;\n\tmov.u32 \t%r13, %nctaid.x;\n\tcvt.u64.u32 \t%rd5, %r13;\n\tmax.s32 \t%r15, %r12, 0;\n\tcvt.u64.u32 \t%rd7, %r15;\n\tmov.u32 \t%r16, %ntid.x;\n\tcvt.u64.u32 \t%rd8, %r16;\n\tmov.u32 \t%r17, %ctaid.x;\n\tcvt.u64.u32 \t%rd9, %r17;\n\tmul.wide.u32 \t%rd10, %r17, %r16;\n\tmov.u32 \t%r18, %tid.x;\n\tcvt.u64.u32 \t%rd212, %r18;\n\tadd.s64 \t%rd11, %rd10, %rd212;\n\tmul.wide.u32 \t%rd12, %r13, %r16;\n\tand.b64 \t%rd30, %rd26, 15;\n\tsetp.eq.b64 \t%p1, %rd30, 0;\n\tshr.u64 \t%rd31, %rd7, 2;\n\tselp.b64 \t%rd13, %rd31, 0, %p1;\n\tadd.s64 \t%rd32, %rd11, %rd12;\n\tsetp.ge.u64 \t%p2, %rd32, %rd13;\n\tmov.b64 \t%rd213, 0;\n\tcvt.u32.u64 \t%r208, %rd8;\n\tcvt.u32.u64 \t%r209, %rd5;\n\tcvt.u32.u64 \t%r210, %rd212;\n\tmov.b64 \t%rd208, %rd11;\n\t@%p2 bra \t$L__BB0_4;\n\tcvt.u32.u64 \t%r19, %rd9;\n\tshl.b64 \t%rd14, %rd12, 1;\n\tshl.b64 \t%rd33, %rd5, 1;\n\tadd.s64 \t%rd34, %rd33, %rd9;\n\tmul.lo.s64 \t%rd15, %rd34, %rd8;\n\tadd.s64 \t%rd35, %rd5, %rd9;\n\tmul.lo.s64 \t%rd16, %rd35, %rd8;\n\tadd.s32 \t%r20, %r209, %r19;\n\tmad.lo.s32 \t%r21, %r208, %r20, %r210;\n\tshl.b32 \t%r211, %r21, 2;\n\tmul.lo.s32 \t%r22, %r208, %r209;\n\tshl.b32 \t%r2, %r22, 3;\n\tmov.b64 \t%rd213, 0;\n\tmov.b64 \t%rd206, %rd212;\n\tmov.b64 \t%rd207, %rd11;\n$L__BB0_2:\n\t.pragma \"nounroll\";\n\tcvt.u32.u64 \t%r23, %rd207;\n\tshl.b32 \t%r24, %r23, 2;\n\tmul.wide.u32 \t%rd36, %r24, 4;\n\tadd.s64 \t%rd37, %rd2, %rd36;\n\tld.global.nc.b32 \t%r25, [%rd37];\n\tshr.u32 \t%r26, %r25, 31;\n\tadd.s32 \t%r27, %r25, %r26;\n\tand.b32 \t%r28, %r27, -2;\n\tsub.s32 \t%r29, %r25, %r28;\n\tcvt.s64.s32 \t%rd38, %r29;\n\tadd.s64 \t%rd39, %rd213, %rd38;\n\tmul.wide.s32 \t%rd40, %r24, 4;\n\tadd.s64 \t%rd41, %rd2, %rd40;\n\tld.global.nc.b32 \t%r30, [%rd41+4];\n\tshr.u32 \t%r31, %r30, 31;\n\tadd.s32 \t%r32, %r30, %r31;\n\tand.b32 \t%r33, %r32, -2;\n\tsub.s32 \t%r34, %r30, %r33;\n\tcvt.s64.s32 \t%rd42, %r34;\n\tadd.s64 \t%rd43, %rd39, %rd42;\n\tld.global.nc.b32 \t%r35, [%rd41+8];\n\tshr.u32 \t%r36, %r35, 31;\n\tadd.s32 \t%r37, %r35, %r36;\n\tand.b32 \t%r38, %r37, -2;\n\tsub.s32 \t%r39, %r35, %r38;\n\tcvt.s64.s32 \t%rd44, %r39;\n\tadd.s64 \t%rd45, %rd43, %rd44;\n\tld.global.nc.b32 \t%r40, [%rd41+12];\n\tshr.u32 \t%r41, %r40, 31;\n\tadd.s32 \t%r42, %r40, %r41;\n\tand.b32 \t%r43, %r42, -2;\n\tsub.s32 \t%r44, %r40, %r43;\n\tcvt.s64.s32 \t%rd46, %r44;\n\tadd.s64 \t%rd47, %rd45, %rd46;\n\tmul.wide.u32 \t%rd48, %r211, 4;\n\tadd.s64 \t%rd49, %rd2, %rd48;\n\tld.global.nc.v4.b32 \t{%r45, %r46, %r47, %r48}, [%rd49];\n\tshr.u32 \t%r49, %r45, 31;\n\tadd.s32 \t%r50, %r45, %r49;\n\tand.b32 \t%r51, %r50, -2;\n\tsub.s32 \t%r52, %r45, %r51;\n\tcvt.s64.s32 \t%rd50, %r52;\n\tadd.s64 \t%rd51, %rd47, %rd50;\n\tshr.u32 \t%r53, %r46, 31;\n\tadd.s32 \t%r54, %r46, %r53;\n\tand.b32 \t%r55, %r54, -2;\n\tsub.s32 \t%r56, %r46, %r55;\n\tcvt.s64.s32 \t%rd52, %r56;\n\tadd.s64 \t%rd53, %rd51, %rd52;\n\tshr.u32 \t%r57, %r47, 31;\n\tadd.s32 \t%r58, %r47, %r57;\n\tand.b32 \t%r59, %r58, -2;\n\tsub.s32 \t%r60, %r47, %r59;\n\tcvt.s64.s32 \t%rd54, %r60;\n\tadd.s64 \t%rd55, %rd53, %rd54;\n\tshr.u32 \t%r61, %r48, 31;\n\tadd.s32 \t%r62, %r48, %r61;\n\tand.b32 \t%r63, %r62, -2;\n\tsub.s32 \t%r64, %r48, %r63;\n\tcvt.s64.s32 \t%rd56, %r64;\n\tadd.s64 \t%rd213, %rd55, %rd56;\n\tadd.s64 \t%rd207, %rd15, %rd206;\n\tadd.s64 \t%rd206, %rd206, %rd14;\n\tadd.s64 \t%rd57, %rd16, %rd206;\n\tadd.s32 \t%r211, %r211, %r2;\n\tsetp.lt.u64 \t%p3, %rd57, %rd13;\n\t@%p3 bra \t$L__BB0_2;\n\tadd.s64 \t%rd208, %rd10, %rd206;\n$L__BB0_4:\n\tmov.u32 \t%r1, %nctaid.y;\n\tmov.u32 \t%r14, %nctaid.z;\n\tsetp.ge.u64 \t%p4, %rd208, %rd13;\n\t@%p4 bra \t$L__BB0_7;\n\tcvt.u32.u64 \t%r65, %rd208;\n\tshl.b32 \t%r212, %r65, 2;\n\tmul.lo.s32 \t%r66, %r208, %r209;\n\tshl.b32 \t%r3, %r66, 2;\n$L__BB0_6:\n\t.pragma \"nounroll\";\n\tmul.wide.u32 \t%rd58, %r212, 4;\n\tadd.s64 \t%rd59, %rd2, %rd58;\n\tld.global.nc.v4.b32 \t{%r67, %r68, %r69, %r70}, [%rd59];\n\tshr.u32 \t%r71, %r67, 31;\n\tadd.s32 \t%r72, %r67, %r71;\n\tand.b32 \t%r73, %r72, -2;\n\tsub.s32 \t%r74, %r67, %r73;\n\tcvt.s64.s32 \t%rd60, %r74;\n\tadd.s64 \t%rd61, %rd213, %rd60;\n\tshr.u32 \t%r75, %r68, 31;\n\tadd.s32 \t%r76, %r68, %r75;\n\tand.b32 \t%r77, %r76, -2;\n\tsub.s32 \t%r78, %r68, %r77;\n\tcvt.s64.s32 \t%rd62, %r78;\n\tadd.s64 \t%rd63, %rd61, %rd62;\n\tshr.u32 \t%r79, %r69, 31;\n\tadd.s32 \t%r80, %r69, %r79;\n\tand.b32 \t%r81, %r80, -2;\n\tsub.s32 \t%r82, %r69, %r81;\n\tcvt.s64.s32 \t%rd64, %r82;\n\tadd.s64 \t%rd65, %rd63, %rd64;\n\tshr.u32 \t%r83, %r70, 31;\n\tadd.s32 \t%r84, %r70, %r83;\n\tand.b32 \t%r85, %r84, -2;\n\tsub.s32 \t%r86, %r70, %r85;\n\tcvt.s64.s32 \t%rd66, %r86;\n\tadd.s64 \t%rd213, %rd65, %rd66;\n\tadd.s64 \t%rd208, %rd208, %rd12;\n\tadd.s32 \t%r212, %r212, %r3;\n\tsetp.lt.u64 \t%p5, %rd208, %rd13;\n\t@%p5 bra \t$L__BB0_6;\n$L__BB0_7:\n\tmul.wide.u32 \t%rd28, %r13, %r1;\n\tcvt.u64.u32 \t%rd29, %r14;\n\tshl.b64 \t%rd17, %rd13, 2;\n\tadd.s64 \t%rd18, %rd17, %rd11;\n\tsetp.ge.u64 \t%p6, %rd18, %rd7;\n\t@%p6 bra \t$L__BB0_10;\n\tshl.b64 \t%rd67, %rd18, 2;\n\tadd.s64 \t%rd210, %rd2, %rd67;\n\tshl.b64 \t%rd19, %rd12, 2;\n\tadd.s64 \t%rd68, %rd10, %rd17;\n\tadd.s64 \t%rd209, %rd68, %rd212;\n$L__BB0_9:\n\t.pragma \"nounroll\";\n\tld.global.nc.b32 \t%r87, [%rd210];\n\tshr.u32 \t%r88, %r87, 31;\n\tadd.s32 \t%r89, %r87, %r88;\n\tand.b32 \t%r90, %r89, -2;\n\tsub.s32 \t%r91, %r87, %r90;\n\tcvt.s64.s32 \t%rd69, %r91;\n\tadd.s64 \t%rd213, %rd213, %rd69;\n\tadd.s64 \t%rd210, %rd210, %rd19;\n\tadd.s64 \t%rd209, %rd209, %rd12;\n\tsetp.lt.u64 \t%p7, %rd209, %rd7;\n\t@%p7 bra \t$L__BB0_9;\n$L__BB0_10:\n\tmul.lo.s64 \t%rd6, %rd28, %rd29;\n\tsetp.gt.u32 \t%p8, %r208, 32;\n\t@%p8 bra \t$L__BB0_21;\n\tsub.s32 \t%r126, 32, %r208;\n\tmov.b32 \t%r127, -1;\n\tshr.u32 \t%r4, %r127, %r126;\n\tsetp.lt.u32 \t%p13, %r208, 2;\n\t@%p13 bra \t$L__BB0_13;\n\tcvt.u32.u64 \t%r128, %rd213;\n\tshfl.sync.bfly.b32 \t%r129, %r128, 1, 31, %r4;\n\tcvt.u64.u32 \t%rd110, %r129;\n\tmov.b64 \t{_, %r130}, %rd213;\n\tshfl.sync.bfly.b32 \t%r131, %r130, 1, 31, %r4;\n\tcvt.u64.u32 \t%rd111, %r131;\n\tshl.b64 \t%rd112, %rd111, 32;\n\tadd.s64 \t%rd113, %rd213, %rd110;\n\tadd.s64 \t%rd213, %rd113, %rd112;\n$L__BB0_13:\n\tsetp.lt.u32 \t%p14, %r208, 3;\n\t@%p14 bra \t$L__BB0_15;\n\tcvt.u32.u64 \t%r132, %rd213;\n\tshfl.sync.bfly.b32 \t%r133, %r132, 2, 31, %r4;\n\tcvt.u64.u32 \t%rd114, %r133;\n\tmov.b64 \t{_, %r134}, %rd213;\n\tshfl.sync.bfly.b32 \t%r135, %r134, 2, 31, %r4;\n\tcvt.u64.u32 \t%rd115, %r135;\n\tshl.b64 \t%rd116, %rd115, 32;\n\tadd.s64 \t%rd117, %rd213, %rd114;\n\tadd.s64 \t%rd213, %rd117, %rd116;\n$L__BB0_15:\n\tsetp.lt.u32 \t%p15, %r208, 5;\n\t@%p15 bra \t$L__BB0_17;\n\tcvt.u32.u64 \t%r136, %rd213;\n\tshfl.sync.bfly.b32 \t%r137, %r136, 4, 31, %r4;\n\tcvt.u64.u32 \t%rd118, %r137;\n\tmov.b64 \t{_, %r138}, %rd213;\n\tshfl.sync.bfly.b32 \t%r139, %r138, 4, 31, %r4;\n\tcvt.u64.u32 \t%rd119, %r139;\n\tshl.b64 \t%rd120, %rd119, 32;\n\tadd.s64 \t%rd121, %rd213, %rd118;\n\tadd.s64 \t%rd213, %rd121, %rd120;\n$L__BB0_17:\n\tsetp.lt.u32 \t%p16, %r208, 9;\n\t@%p16 bra \t$L__BB0_19;\n\tcvt.u32.u64 \t%r140, %rd213;\n\tshfl.sync.bfly.b32 \t%r141, %r140, 8, 31, %r4;\n\tcvt.u64.u32 \t%rd122, %r141;\n\tmov.b64 \t{_, %r142}, %rd213;\n\tshfl.sync.bfly.b32 \t%r143, %r142, 8, 31, %r4;\n\tcvt.u64.u32 \t%rd123, %r143;\n\tshl.b64 \t%rd124, %rd123, 32;\n\tadd.s64 \t%rd125, %rd213, %rd122;\n\tadd.s64 \t%rd213, %rd125, %rd124;\n$L__BB0_19:\n\tsetp.lt.u32 \t%p17, %r208, 17;\n\t@%p17 bra \t$L__BB0_29;\n\tcvt.u32.u64 \t%r144, %rd213;\n\tshfl.sync.bfly.b32 \t%r145, %r144, 16, 31, %r4;\n\tcvt.u64.u32 \t%rd126, %r145;\n\tmov.b64 \t{_, %r146}, %rd213;\n\tshfl.sync.bfly.b32 \t%r147, %r146, 16, 31, %r4;\n\tcvt.u64.u32 \t%rd127, %r147;\n\tshl.b64 \t%rd128, %rd127, 32;\n\tadd.s64 \t%rd129, %rd213, %rd126;\n\tadd.s64 \t%rd213, %rd129, %rd128;\n\tbra.uni \t$L__BB0_29;\n$L__BB0_21:\n\tshr.u32 \t%r5, %r208, 5;\n\tcvt.u32.u64 \t%r92, %rd213;\n\tshfl.sync.bfly.b32 \t%r93, %r92, 1, 31, -1;\n\tcvt.u64.u32 \t%rd70, %r93;\n\tmov.b64 \t{_, %r94}, %rd213;\n\tshfl.sync.bfly.b32 \t%r95, %r94, 1, 31, -1;\n\tcvt.u64.u32 \t%rd71, %r95;\n\tshl.b64 \t%rd72, %rd71, 32;\n\tadd.s64 \t%rd73, %rd213, %rd70;\n\tadd.s64 \t%rd74, %rd73, %rd72;\n\tcvt.u32.u64 \t%r96, %rd73;\n\tshfl.sync.bfly.b32 \t%r97, %r96, 2, 31, -1;\n\tcvt.u64.u32 \t%rd75, %r97;\n\tmov.b64 \t{_, %r98}, %rd74;\n\tshfl.sync.bfly.b32 \t%r99, %r98, 2, 31, -1;\n\tcvt.u64.u32 \t%rd76, %r99;\n\tshl.b64 \t%rd77, %rd76, 32;\n\tor.b64 \t%rd78, %rd77, %rd75;\n\tadd.s64 \t%rd79, %rd78, %rd74;\n\tcvt.u32.u64 \t%r100, %rd79;\n\tshfl.sync.bfly.b32 \t%r101, %r100, 4, 31, -1;\n\tcvt.u64.u32 \t%rd80, %r101;\n\tmov.b64 \t{_, %r102}, %rd79;\n\tshfl.sync.bfly.b32 \t%r103, %r102, 4, 31, -1;\n\tcvt.u64.u32 \t%rd81, %r103;\n\tshl.b64 \t%rd82, %rd81, 32;\n\tor.b64 \t%rd83, %rd82, %rd80;\n\tadd.s64 \t%rd84, %rd83, %rd79;\n\tcvt.u32.u64 \t%r104, %rd84;\n\tshfl.sync.bfly.b32 \t%r105, %r104, 8, 31, -1;\n\tcvt.u64.u32 \t%rd85, %r105;\n\tmov.b64 \t{_, %r106}, %rd84;\n\tshfl.sync.bfly.b32 \t%r107, %r106, 8, 31, -1;\n\tcvt.u64.u32 \t%rd86, %r107;\n\tshl.b64 \t%rd87, %rd86, 32;\n\tor.b64 \t%rd88, %rd87, %rd85;\n\tadd.s64 \t%rd20, %rd88, %rd84;\n\tcvt.u32.u64 \t%r108, %rd20;\n\tshfl.sync.bfly.b32 \t%r6, %r108, 16, 31, -1;\n\tmov.b64 \t{_, %r109}, %rd20;\n\tshfl.sync.bfly.b32 \t%r7, %r109, 16, 31, -1;\n\tand.b32 \t%r110, %r210, 31;\n\tsetp.ne.b32 \t%p9, %r110, 0;\n\tmov.b64 \t%rd205, shared_$_5;\n\t@%p9 bra \t$L__BB0_23;\n\tcvt.u64.u32 \t%rd89, %r7;\n\tshl.b64 \t%rd90, %rd89, 32;\n\tcvt.u64.u32 \t%rd91, %r6;\n\tor.b64 \t%rd92, %rd90, %rd91;\n\tadd.s64 \t%rd93, %rd92, %rd20;\n\tshr.u32 \t%r111, %r210, 5;\n\tmul.wide.u32 \t%rd94, %r111, 16;\n\tadd.s64 \t%rd95, %rd205, %rd94;\n\tst.shared.b64 \t[%rd95], %rd93;\n$L__BB0_23:\n\tbar.sync \t0;\n\tadd.s32 \t%r112, %r5, -1;\n\tand.b32 \t%r113, %r112, %r210;\n\tmul.wide.u32 \t%rd96, %r113, 16;\n\tadd.s64 \t%rd97, %rd205, %rd96;\n\tld.shared.b64 \t%rd213, [%rd97];\n\tbar.sync \t0;\n\tsetp.lt.u32 \t%p10, %r208, 64;\n\t@%p10 bra \t$L__BB0_25;\n\tcvt.u32.u64 \t%r114, %rd213;\n\tshfl.sync.bfly.b32 \t%r115, %r114, 1, 31, -1;\n\tcvt.u64.u32 \t%rd98, %r115;\n\tmov.b64 \t{_, %r116}, %rd213;\n\tshfl.sync.bfly.b32 \t%r117, %r116, 1, 31, -1;\n\tcvt.u64.u32 \t%rd99, %r117;\n\tshl.b64 \t%rd100, %rd99, 32;\n\tadd.s64 \t%rd101, %rd213, %rd98;\n\tadd.s64 \t%rd213, %rd101, %rd100;\n$L__BB0_25:\n\tsetp.lt.u32 \t%p11, %r208, 96;\n\t@%p11 bra \t$L__BB0_27;\n\tcvt.u32.u64 \t%r118, %rd213;\n\tshfl.sync.bfly.b32 \t%r119, %r118, 2, 31, -1;\n\tcvt.u64.u32 \t%rd102, %r119;\n\tmov.b64 \t{_, %r120}, %rd213;\n\tshfl.sync.bfly.b32 \t%r121, %r120, 2, 31, -1;\n\tcvt.u64.u32 \t%rd103, %r121;\n\tshl.b64 \t%rd104, %rd103, 32;\n\tadd.s64 \t%rd105, %rd213, %rd102;\n\tadd.s64 \t%rd213, %rd105, %rd104;\n$L__BB0_27:\n\tsetp.lt.u32 \t%p12, %r208, 160;\n\t@%p12 bra \t$L__BB0_29;\n\tcvt.u32.u64 \t%r122, %rd213;\n\tshfl.sync.bfly.b32 \t%r123, %r122, 4, 31, -1;\n\tcvt.u64.u32 \t%rd106, %r123;\n\tmov.b64 \t{_, %r124}, %rd213;\n\tshfl.sync.bfly.b32 \t%r125, %r124, 4, 31, -1;\n\tcvt.u64.u32 \t%rd107, %r125;\n\tshl.b64 \t%rd108, %rd107, 32;\n\tadd.s64 \t%rd109, %rd213, %rd106;\n\tadd.s64 \t%rd213, %rd109, %rd108;\n$L__BB0_29:\n\tsetp.eq.b64 \t%p18, %rd6, 1;\n\t@%p18 bra \t$L__BB0_57;\n\tbra.uni \t$L__BB0_30;\n$L__BB0_57:\n\tbar.sync \t0;\n\tsetp.ne.b32 \t%p32, %r210, 0;\n\t@%p32 bra \t$L__BB0_61;\n\tld.param.b64 \t%rd214, [acc_count_odd_10_param_3];\n\tld.param.b64 \t%rd23, [acc_count_odd_10_param_2];\n\tsetp.eq.b64 \t%p33, %rd23, 0;\n\t@%p33 bra \t$L__BB0_60;\n\tld.global.b64 \t%rd214, [%rd3];\n$L__BB0_60:\n\tadd.s64 \t%rd202, %rd214, %rd213;\n\tst.global.b64 \t[%rd3], %rd202;\n$L__BB0_61:\n\tbar.sync \t0;\n\tmov.b64 \t%rd203, 0;\n\tcvta.to.global.u64 \t%rd204, %rd203;\n\tsetp.eq.b64 \t%p34, %rd4, %rd204;\n\t@%p34 bra \t$L__BB0_64;\n\tbar.sync \t0;\n\t@%p32 bra \t$L__BB0_64;\n\tfence.acq_rel.sys;\n\tst.relaxed.sys.global.b32 \t[%rd4], 1;\n\tbra.uni \t$L__BB0_64;\n$L__BB0_30:\n\tbar.sync \t0;\n\tsetp.ne.b32 \t%p19, %r210, 0;\n\t@%p19 bra \t$L__BB0_32;\n\tmov.u32 \t%r148, %ctaid.z;\n\tmul.wide.u32 \t%rd130, %r148, %r1;\n\tmov.u32 \t%r149, %ctaid.y;\n\tcvt.u64.u32 \t%rd131, %r149;\n\tadd.s64 \t%rd132, %rd130, %rd131;\n\tmad.lo.s64 \t%rd133, %rd132, %rd5, %rd9;\n\tshl.b64 \t%rd134, %rd133, 4;\n\tadd.s64 \t%rd135, %rd1, %rd134;\n\tst.global.b64 \t[%rd135+256], %rd213;\n\tfence.acq_rel.gpu;\n\tatom.global.add.u32 \t%r150, [%rd1], 1;\n\tfence.acq_rel.gpu;\n\tadd.s32 \t%r151, %r150, 1;\n\tst.shared.b32 \t[shared_$_0], %r151;\n$L__BB0_32:\n\tbar.sync \t0;\n\tld.shared.b32 \t%rd136, [shared_$_0];\n\tsetp.ne.b64 \t%p20, %rd6, %rd136;\n\t@%p20 bra \t$L__BB0_64;\n\t@%p19 bra \t$L__BB0_35;\n\tst.global.b32 \t[%rd1], 0;\n$L__BB0_35:\n\tsetp.le.u64 \t%p21, %rd6, %rd212;\n\tmov.b64 \t%rd213, 0;\n\t@%p21 bra \t$L__BB0_38;\n\tshl.b64 \t%rd137, %rd212, 4;\n\tadd.s64 \t%rd138, %rd137, %rd1;\n\tadd.s64 \t%rd211, %rd138, 256;\n\tshl.b64 \t%rd21, %rd8, 4;\n\tmov.b64 \t%rd213, 0;\n$L__BB0_37:\n\tld.relaxed.gpu.global.b64 \t%rd139, [%rd211];\n\tadd.s64 \t%rd213, %rd139, %rd213;\n\tadd.s64 \t%rd212, %rd212, %rd8;\n\tadd.s64 \t%rd211, %rd211, %rd21;\n\tsetp.lt.u64 \t%p22, %rd212, %rd6;\n\t@%p22 bra \t$L__BB0_37;\n$L__BB0_38:\n\t@%p8 bra \t$L__BB0_49;\n\tsub.s32 \t%r186, 32, %r208;\n\tmov.b32 \t%r187, -1;\n\tshr.u32 \t%r8, %r187, %r186;\n\tsetp.lt.u32 \t%p27, %r208, 2;\n\t@%p27 bra \t$L__BB0_41;\n\tcvt.u32.u64 \t%r188, %rd213;\n\tshfl.sync.bfly.b32 \t%r189, %r188, 1, 31, %r8;\n\tcvt.u64.u32 \t%rd182, %r189;\n\tmov.b64 \t{_, %r190}, %rd213;\n\tshfl.sync.bfly.b32 \t%r191, %r190, 1, 31, %r8;\n\tcvt.u64.u32 \t%rd183, %r191;\n\tshl.b64 \t%rd184, %rd183, 32;\n\tadd.s64 \t%rd185, %rd213, %rd182;\n\tadd.s64 \t%rd213, %rd185, %rd184;\n$L__BB0_41:\n\tsetp.lt.u32 \t%p28, %r208, 3;\n\t@%p28 bra \t$L__BB0_43;\n\tcvt.u32.u64 \t%r192, %rd213;\n\tshfl.sync.bfly.b32 \t%r193, %r192, 2, 31, %r8;\n\tcvt.u64.u32 \t%rd186, %r193;\n\tmov.b64 \t{_, %r194}, %rd213;\n\tshfl.sync.bfly.b32 \t%r195, %r194, 2, 31, %r8;\n\tcvt.u64.u32 \t%rd187, %r195;\n\tshl.b64 \t%rd188, %rd187, 32;\n\tadd.s64 \t%rd189, %rd213, %rd186;\n\tadd.s64 \t%rd213, %rd189, %rd188;\n$L__BB0_43:\n\tsetp.lt.u32 \t%p29, %r208, 5;\n\t@%p29 bra \t$L__BB0_45;\n\tcvt.u32.u64 \t%r196, %rd213;\n\tshfl.sync.bfly.b32 \t%r197, %r196, 4, 31, %r8;\n\tcvt.u64.u32 \t%rd190, %r197;\n\tmov.b64 \t{_, %r198}, %rd213;\n\tshfl.sync.bfly.b32 \t%r199, %r198, 4, 31, %r8;\n\tcvt.u64.u32 \t%rd191, %r199;\n\tshl.b64 \t%rd192, %rd191, 32;\n\tadd.s64 \t%rd193, %rd213, %rd190;\n\tadd.s64 \t%rd213, %rd193, %rd192;\n$L__BB0_45:\n\tsetp.lt.u32 \t%p30, %r208, 9;\n\t@%p30 bra \t$L__BB0_47;\n\tcvt.u32.u64 \t%r200, %rd213;\n\tshfl.sync.bfly.b32 \t%r201, %r200, 8, 31, %r8;\n\tcvt.u64.u32 \t%rd194, %r201;\n\tmov.b64 \t{_, %r202}, %rd213;\n\tshfl.sync.bfly.b32 \t%r203, %r202, 8, 31, %r8;\n\tcvt.u64.u32 \t%rd195, %r203;\n\tshl.b64 \t%rd196, %rd195, 32;\n\tadd.s64 \t%rd197, %rd213, %rd194;\n\tadd.s64 \t%rd213, %rd197, %rd196;\n$L__BB0_47:\n\tsetp.lt.u32 \t%p31, %r208, 17;\n\t@%p31 bra \t$L__BB0_57;\n\tcvt.u32.u64 \t%r204, %rd213;\n\tshfl.sync.bfly.b32 \t%r205, %r204, 16, 31, %r8;\n\tcvt.u64.u32 \t%rd198, %r205;\n\tmov.b64 \t{_, %r206}, %rd213;\n\tshfl.sync.bfly.b32 \t%r207, %r206, 16, 31, %r8;\n\tcvt.u64.u32 \t%rd199, %r207;\n\tshl.b64 \t%rd200, %rd199, 32;\n\tadd.s64 \t%rd201, %rd213, %rd198;\n\tadd.s64 \t%rd213, %rd201, %rd200;\n\tbra.uni \t$L__BB0_57;\n$L__BB0_64:\n\tret;\n$L__BB0_49:\n\tshr.u32 \t%r9, %r208, 5;\n\tcvt.u32.u64 \t%r152, %rd213;\n\tshfl.sync.bfly.b32 \t%r153, %r152, 1, 31, -1;\n\tcvt.u64.u32 \t%rd140, %r153;\n\tmov.b64 \t{_, %r154}, %rd213;\n\tshfl.sync.bfly.b32 \t%r155, %r154, 1, 31, -1;\n\tcvt.u64.u32 \t%rd141, %r155;\n\tshl.b64 \t%rd142, %rd141, 32;\n\tadd.s64 \t%rd143, %rd213, %rd140;\n\tadd.s64 \t%rd144, %rd143, %rd142;\n\tcvt.u32.u64 \t%r156, %rd143;\n\tshfl.sync.bfly.b32 \t%r157, %r156, 2, 31, -1;\n\tcvt.u64.u32 \t%rd145, %r157;\n\tmov.b64 \t{_, %r158}, %rd144;\n\tshfl.sync.bfly.b32 \t%r159, %r158, 2, 31, -1;\n\tcvt.u64.u32 \t%rd146, %r159;\n\tshl.b64 \t%rd147, %rd146, 32;\n\tor.b64 \t%rd148, %rd147, %rd145;\n\tadd.s64 \t%rd149, %rd148, %rd144;\n\tcvt.u32.u64 \t%r160, %rd149;\n\tshfl.sync.bfly.b32 \t%r161, %r160, 4, 31, -1;\n\tcvt.u64.u32 \t%rd150, %r161;\n\tmov.b64 \t{_, %r162}, %rd149;\n\tshfl.sync.bfly.b32 \t%r163, %r162, 4, 31, -1;\n\tcvt.u64.u32 \t%rd151, %r163;\n\tshl.b64 \t%rd152, %rd151, 32;\n\tor.b64 \t%rd153, %rd152, %rd150;\n\tadd.s64 \t%rd154, %rd153, %rd149;\n\tcvt.u32.u64 \t%r164, %rd154;\n\tshfl.sync.bfly.b32 \t%r165, %r164, 8, 31, -1;\n\tcvt.u64.u32 \t%rd155, %r165;\n\tmov.b64 \t{_, %r166}, %rd154;\n\tshfl.sync.bfly.b32 \t%r167, %r166, 8, 31, -1;\n\tcvt.u64.u32 \t%rd156, %r167;\n\tshl.b64 \t%rd157, %rd156, 32;\n\tor.b64 \t%rd158, %rd157, %rd155;\n\tadd.s64 \t%rd22, %rd158, %rd154;\n\tcvt.u32.u64 \t%r168, %rd22;\n\tshfl.sync.bfly.b32 \t%r10, %r168, 16, 31, -1;\n\tmov.b64 \t{_, %r169}, %rd22;\n\tshfl.sync.bfly.b32 \t%r11, %r169, 16, 31, -1;\n\tand.b32 \t%r170, %r210, 31;\n\tsetp.ne.b32 \t%p23, %r170, 0;\n\t@%p23 bra \t$L__BB0_51;\n\tcvt.u64.u32 \t%rd159, %r11;\n\tshl.b64 \t%rd160, %rd159, 32;\n\tcvt.u64.u32 \t%rd161, %r10;\n\tor.b64 \t%rd162, %rd160, %rd161;\n\tadd.s64 \t%rd163, %rd162, %rd22;\n\tshr.u32 \t%r171, %r210, 5;\n\tmul.wide.u32 \t%rd164, %r171, 16;\n\tmov.b64 \t%rd165, shared_$_5;\n\tadd.s64 \t%rd166, %rd165, %rd164;\n\tst.shared.b64 \t[%rd166], %rd163;\n$L__BB0_51:\n\tbar.sync \t0;\n\tadd.s32 \t%r172, %r9, -1;\n\tand.b32 \t%r173, %r172, %r210;\n\tmul.wide.u32 \t%rd167, %r173, 16;\n\tmov.b64 \t%rd168, shared_$_5;\n\tadd.s64 \t%rd169, %rd168, %rd167;\n\tld.shared.b64 \t%rd213, [%rd169];\n\tbar.sync \t0;\n\tsetp.lt.u32 \t%p24, %r208, 64;\n\t@%p24 bra \t$L__BB0_53;\n\tcvt.u32.u64 \t%r174, %rd213;\n\tshfl.sync.bfly.b32 \t%r175, %r174, 1, 31, -1;\n\tcvt.u64.u32 \t%rd170, %r175;\n\tmov.b64 \t{_, %r176}, %rd213;\n\tshfl.sync.bfly.b32 \t%r177, %r176, 1, 31, -1;\n\tcvt.u64.u32 \t%rd171, %r177;\n\tshl.b64 \t%rd172, %rd171, 32;\n\tadd.s64 \t%rd173, %rd213, %rd170;\n\tadd.s64 \t%rd213, %rd173, %rd172;\n$L__BB0_53:\n\tsetp.lt.u32 \t%p25, %r208, 96;\n\t@%p25 bra \t$L__BB0_55;\n\tcvt.u32.u64 \t%r178, %rd213;\n\tshfl.sync.bfly.b32 \t%r179, %r178, 2, 31, -1;\n\tcvt.u64.u32 \t%rd174, %r179;\n\tmov.b64 \t{_, %r180}, %rd213;\n\tshfl.sync.bfly.b32 \t%r181, %r180, 2, 31, -1;\n\tcvt.u64.u32 \t%rd175, %r181;\n\tshl.b64 \t%rd176, %rd175, 32;\n\tadd.s64 \t%rd177, %rd213, %rd174;\n\tadd.s64 \t%rd213, %rd177, %rd176;\n$L__BB0_55:\n\tsetp.lt.u32 \t%p26, %r208, 160;\n\t@%p26 bra \t$L__BB0_57;\n\tcvt.u32.u64 \t%r182, %rd213;\n\tshfl.sync.bfly.b32 \t%r183, %r182, 4, 31, -1;\n\tcvt.u64.u32 \t%rd178, %r183;\n\tmov.b64 \t{_, %r184}, %rd213;\n\tshfl.sync.bfly.b32 \t%r185, %r184, 4, 31, -1;\n\tcvt.u64.u32 \t%rd179, %r185;\n\tshl.b64 \t%rd180, %rd179, 32;\n\tadd.s64 \t%rd181, %rd213, %rd178;\n\tadd.s64 \t%rd213, %rd181, %rd180;\n\tbra.uni \t$L__BB0_57;\n\n}\n"
	.size	.Lofframp.data.21, 18409

	.globl	offramp.weight.3fcb7dd0c5474517
	.hidden	offramp.weight.3fcb7dd0c5474517
offramp.weight.3fcb7dd0c5474517 = weight
	.section	".note.GNU-stack","",@progbits
